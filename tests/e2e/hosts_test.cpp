// The programs in examples/clients, on real Kafka: the plugin in each kind of host, and the ways of doing
// without it.
#include <re2/re2.h>

#include <set>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

std::string example(const std::string& name) { return source_path("examples/clients/" + name); }

Arguments python(const std::string& packages, const std::string& script) {
  return {"PYTHONPATH=" + build_path("tools/" + packages), "python3", "-B", script};
}

Arguments wheel_host(const std::string& scenario) {
  return python("librdkafka", source_path("tests/hosts/wheel_host.py")) + Arguments{scenario};
}

class Hosts : public testing::Test {
 protected:
  [[nodiscard]] Arguments with_plugin(const Arguments& host, const std::string& protocol = "classic") const {
    return Arguments{"TIDEMARK_URL=" + exporter.clients_url(), "TIDEMARK_APPLICATION=shop"} + host +
           Arguments{build_path("tidemark-plugin.so"), kafka().address(), topic, group, protocol};
  }

  // The last reports are in when no client is left.
  Scrape after_consuming(double records) {
    exporter.wait_for("kafka_consumer_records_consumed_total", of(group, topic), records);
    return exporter.wait_for("kafka_client_instances", {}, absent);
  }

  std::string topic = create_topic(3, 1, {{"max.message.bytes", "100000"}});
  std::string group = unique_name("group");
  Exporter exporter{{kafka().server_flag(), "--topic.filter=" + topic, "--group.filter=" + group,
                     "--clients.listen-address=127.0.0.1:0"}};
};

class HostsOnProtocol : public Hosts, public testing::WithParamInterface<std::string> {
 protected:
  void expect_exact_counts_from(const Arguments& host) {
    EXPECT_THAT(must_run(with_plugin(host, GetParam())), Not(HasSubstr("tidemark-plugin: ")));

    const Scrape scrape = after_consuming(1000);
    const Labels ours{{"application", "shop"}, {"topic", topic}};
    EXPECT_EQ(scrape.value("kafka_consumer_records_consumed_total", ours), 1000);
    EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", ours), 1000);
    EXPECT_EQ(scrape.value("kafka_producer_records_failed_total", ours), 0);
    EXPECT_THAT(scrape.value("kafka_producer_request_duration_seconds_sum"), Optional(Gt(0)));
    EXPECT_THAT(scrape.value("kafka_consumer_commit_duration_seconds_sum"), Optional(Gt(0)));
    EXPECT_EQ(scrape.value("kafka_consumer_commits_failed_total"), 0);
    // Kafka's word on which protocol the host spoke.
    exporter.wait_for("kafka_consumergroup_info", {{"consumergroup", group}, {"type", GetParam()}}, 1);
  }
};

INSTANTIATE_TEST_SUITE_P(Hosts, HostsOnProtocol, testing::Values("classic", "consumer"),
                         [](const auto& protocol) { return protocol.param; });

TEST_P(HostsOnProtocol, Kcat) { expect_exact_counts_from({with_current_librdkafka(), example("kcat.sh")}); }

TEST_P(HostsOnProtocol, Python) {
  expect_exact_counts_from(python("librdkafka", example("python/with_plugin.py")));
}

TEST_P(HostsOnProtocol, Node) {
  expect_exact_counts_from({with_current_librdkafka(),
                            "NODE_PATH=" + build_path("tools/node-host/node_modules"), "node",
                            example("node/main.js")});
}

TEST_P(HostsOnProtocol, Go) { expect_exact_counts_from({build_path("tools/go-host/exporting")}); }

TEST_P(HostsOnProtocol, PythonAcrossAFork) {
  must_run(with_plugin(wheel_host("fork"), GetParam()));

  const Scrape scrape = after_consuming(50);
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", {{"client_id", "parent"}}), 11);
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", {{"client_id", "child"}}), 100);
  EXPECT_EQ(scrape.value("kafka_producer_records_failed_total"), 0);
}

TEST_F(Hosts, PythonThatNeverPolls) {
  const Process running(with_plugin(wheel_host("never-poll")));
  const Scrape scrape = exporter.wait_for("kafka_producer_records_sent_total", {{"topic", topic}}, 40);
  EXPECT_EQ(scrape.value("kafka_producer_queued_records"), 0);
}

TEST_F(Hosts, GoThatHidesItsSymbolsWorksOnAndIsToldWhyNothingIsReported) {
  const std::string output = must_run(with_plugin({build_path("tools/go-host/not-exporting")}));
  EXPECT_EQ(occurrences(output, "tidemark-plugin: "), 1) << output;
  EXPECT_THAT(output, HasSubstr(code_blocks(read_file(source_path("docs/hosts.md")), "text").at(0)));
  EXPECT_EQ(exporter.scrape().value("kafka_producer_records_sent_total"), absent);
}

// The exporter watches no cluster here, so the lag is the clients' own.
TEST_F(Hosts, PostedStatisticsGiveCountsAndALagThatFollowsAPartitionToItsNewOwner) {
  Exporter sidecar({"--clients.listen-address=127.0.0.1:0"});
  Exporter other_sidecar({"--clients.listen-address=127.0.0.1:0"});
  const auto consumer_beside = [&](const Exporter& its) {
    return python("librdkafka", example("python/with_statistics.py")) +
           Arguments{its.clients_url(), kafka().address(), topic, group};
  };
  const auto partitions_in = [](const Scrape& scrape) {
    std::multiset<std::string> partitions;
    for (const Series& lag : scrape.find("kafka_consumer_lag")) partitions.insert(lag.labels.at("partition"));
    return partitions;
  };
  const std::multiset<std::string> all{"0", "1", "2"};
  for (int partition = 0; partition < 3; ++partition) produce(topic, partition, 100);

  const Process first(consumer_beside(sidecar));
  sidecar.wait_for("kafka_consumer_records_consumed_total", of(group, topic), 300);
  sidecar.wait_until("each partition's lag",
                     [&](const Scrape& scrape) { return partitions_in(scrape) == all; });

  const Process second(consumer_beside(other_sidecar));
  other_sidecar.wait_until("each partition's lag to be in one place", [&](const Scrape& scrape) {
    auto partitions = partitions_in(sidecar.scrape());
    const bool has_given_some_up = partitions.size() < all.size();
    partitions.merge(partitions_in(scrape));
    return has_given_some_up && partitions == all;
  });
  EXPECT_EQ(sidecar.scrape().value("kafka_client_instances", {{"source", "statistics"}}), 1);
}

class HostsWithoutAHook : public Hosts, public testing::WithParamInterface<std::string> {
 protected:
  [[nodiscard]] Arguments program() const {
    return python("python-clients", example("python/with_" + GetParam() + ".py")) +
           Arguments{kafka().address(), topic, group};
  }
};

INSTANTIATE_TEST_SUITE_P(Hosts, HostsWithoutAHook, testing::Values("kafka_python", "aiokafka"),
                         [](const auto& library) { return library.param; });

TEST_P(HostsWithoutAHook, ReportExactCounts) {
  Exporter guarded({"--clients.listen-address=127.0.0.1:0", "--clients.token=token"});
  std::string records;
  for (int i = 0; i < 200; ++i) records += "record\n";
  // The client itself refuses the first, and the broker the next. kafka-python sends nothing after that.
  for (const std::size_t bytes : {2'000'000U, 200'000U}) records += std::string(bytes, 'x') + "\n";

  must_run(Arguments{"TIDEMARK_URL=" + guarded.clients_url(), "TIDEMARK_TOKEN=token"} + program(), records);

  guarded.wait_for("kafka_consumer_records_consumed_total", of(group, topic), 200);
  guarded.wait_for("kafka_client_instances", {}, absent);
  // The program can end before the exporter has watched for long enough to give a rate.
  const Scrape scrape = guarded.wait_until("a rate", [](const Scrape& latest) {
    return latest.value("kafka_producer_record_error_rate").has_value();
  });
  const Labels producer{{"application", "shop"}, {"client_id", "checkout"}, {"topic", topic}};
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", producer), 200);
  EXPECT_EQ(scrape.value("kafka_producer_records_failed_total", producer), 2);
  EXPECT_EQ(scrape.value("kafka_producer_errors_total", {{"error", "MessageSizeTooLargeError"}}), 2);
  EXPECT_THAT(scrape.value("kafka_producer_record_error_rate", producer), Optional(Gt(0)));
  EXPECT_EQ(scrape.value("kafka_producer_request_latency_avg"), absent);
}

TEST_P(HostsWithoutAHook, WorkOnWithoutAnExporter) {
  const Arguments nowhere{"TIDEMARK_URL=http://" + loopback(free_port())};
  const std::string output = must_run(nowhere + program(), "record\n");
  EXPECT_EQ(occurrences(output, "cannot report to Tidemark"), 2) << output;
  EXPECT_THAT(output, Not(HasSubstr("Traceback")));
}

std::string without_indentation(std::string code) {
  RE2::GlobalReplace(&code, "(?m)^[ \t]+", "");
  return code;
}

TEST(HostsPage, ShowsOnlyCodeThatTheTestsRun) {
  std::string tested = read_file(source_path("scripts/hosts.sh")) + read_file(example("kcat.sh")) +
                       read_file(example("go/main.go")) + read_file(example("node/main.js"));
  for (const auto& path : source_files("examples/clients/python", ".py")) tested += read_file(path);
  tested = without_indentation(tested);
  const std::string page = read_file(source_path("docs/hosts.md"));

  for (const char* language : {"sh", "python", "js", "go"}) {
    const std::vector<std::string> blocks = code_blocks(page, language);
    EXPECT_FALSE(blocks.empty()) << language;
    for (std::string block : blocks) {
      block.pop_back();
      EXPECT_NE(tested.find(without_indentation(block)), std::string::npos) << block;
    }
  }
}

}  // namespace
}  // namespace tidemark::test
