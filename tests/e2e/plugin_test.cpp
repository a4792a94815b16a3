// The plugin, in real librdkafka clients on real Kafka.
#include <re2/re2.h>

#include <set>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

std::string plugin_property() { return "plugin.library.paths=" + build_path("tidemark-plugin.so"); }

class Plugin : public testing::Test {
 protected:
  [[nodiscard]] Arguments environment() const {
    return {"TIDEMARK_URL=" + exporter.clients_url(), "TIDEMARK_APPLICATION=shop", "TIDEMARK_TOKEN=token"};
  }

  [[nodiscard]] Arguments kcat(const Arguments& arguments) const {
    return environment() + Arguments{"kcat", "-b", kafka().address(), "-X", plugin_property()} + arguments;
  }

  [[nodiscard]] Arguments host(const std::string& scenario, const Arguments& properties = {}) const {
    return environment() +
           Arguments{build_path("plugin-host"), scenario, topic, plugin_property(),
                     "bootstrap.servers=" + kafka().address()} +
           properties;
  }

  static std::string lines(int count, std::size_t length = 10) {
    std::string text;
    for (int i = 0; i < count; ++i) text += std::string(length, 'x') + "\n";
    return text;
  }

  // Waits for that many delivered records, and returns how many failed.
  std::optional<double> failed_beside(double delivered) {
    return exporter.wait_for("kafka_producer_records_sent_total", {{"topic", topic}}, delivered)
        .value("kafka_producer_records_failed_total");
  }

  std::string topic = create_topic(1, 1, {{"max.message.bytes", "100000"}});
  Exporter exporter{{"--clients.listen-address=127.0.0.1:0", "--clients.token=token"}};
};

TEST_F(Plugin, CountsDeliveredAndConsumedRecordsExactlyWithBothLatencies) {
  const std::string group = unique_name("group");
  must_run(kcat({"-P", "-t", topic, "-X", "client.id=writer", "-X", "batch.num.messages=1000"}),
           lines(10'000));
  must_run(kcat({"-G", group, "-c", "1234", "-q", "-X", "client.id=reader", "-X",
                 "auto.offset.reset=earliest", topic}));

  exporter.wait_for("kafka_consumer_records_consumed_total", of(group, topic), 1234);
  const Scrape scrape = exporter.wait_for("kafka_producer_record_error_rate", {}, 0);

  const Labels writer{
      {"kafka_cluster", "tidemark-local-clusteQ"}, {"application", "shop"}, {"client_id", "writer"}};
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", writer), 10'000);
  EXPECT_EQ(scrape.value("kafka_producer_records_failed_total", writer), 0);
  EXPECT_THAT(scrape.value("kafka_producer_record_send_rate", writer), Optional(Gt(0)));
  EXPECT_THAT(scrape.value("kafka_producer_request_duration_seconds_count", writer),
              Optional(testing::Ge(10)));
  EXPECT_THAT(scrape.value("kafka_producer_request_latency_avg", writer), Optional(Gt(0)));
  EXPECT_THAT(scrape.value("kafka_consumer_commit_latency_avg", {{"consumergroup", group}}), Optional(Gt(0)));
  EXPECT_EQ(scrape.value("kafka_consumer_commits_failed_total"), 0);
  EXPECT_EQ(scrape.value("kafka_client_instances"), absent);
}

TEST_F(Plugin, CountsRecordsThatTheBrokerRejects) {
  run(kcat({"-P", "-t", topic, "-X", "batch.num.messages=1"}), lines(100, 100'001));

  const Scrape scrape = exporter.wait_for("kafka_producer_records_failed_total", {{"topic", topic}}, 100);

  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total"), 0);
  EXPECT_EQ(scrape.value("kafka_producer_errors_total", {{"error", "MSG_SIZE_TOO_LARGE"}}), 100);
}

TEST_F(Plugin, CountsEachCommitOnceAndThoseThatFail) {
  group_at(topic, {{0, 0}});
  must_run(host("commit", {"group.id=" + unique_name("group")}));
  const Scrape scrape = exporter.wait_for("kafka_consumer_commits_failed_total", {}, 2);
  EXPECT_EQ(scrape.value("kafka_consumer_commit_duration_seconds_count"), 3);
}

TEST_F(Plugin, HasNoLatencyWithoutAcknowledgements) {
  must_run(kcat({"-P", "-t", topic, "-X", "acks=0"}), lines(5));
  EXPECT_EQ(failed_beside(5), 0);
  EXPECT_EQ(exporter.scrape().value("kafka_producer_request_latency_avg"), absent);
}

TEST_F(Plugin, CountsFourThreadsExactlyOnACurrentLibrdkafka) {
  must_run(Arguments{with_current_librdkafka()} + host("threads", {"batch.num.messages=1000"}));
  EXPECT_EQ(failed_beside(40'000), 0);
}

TEST_F(Plugin, HasNoRaceThatThreadSanitizerFinds) {
  // GCC 12's sanitizer cannot start under the address randomisation of newer kernels. A container may forbid
  // switching that off.
  const Arguments fixed_addresses{"setarch", "--addr-no-randomize"};
  const Arguments launcher =
      run(fixed_addresses + Arguments{"true"}).status == 0 ? fixed_addresses : Arguments{};
  const std::string suppressions = "TSAN_OPTIONS=suppressions=" + source_path("tests/hosts/librdkafka.tsan");
  const std::string group = unique_name("group");

  const Finished finished = run(
      environment() + Arguments{with_current_librdkafka(), suppressions} + launcher +
      Arguments{build_path("plugin-host-tsan"), "everything", topic,
                "plugin.library.paths=" + build_path("tidemark-plugin-tsan.so"),
                "bootstrap.servers=" + kafka().address(), "group.id=" + group, "auto.offset.reset=earliest",
                "auto.commit.interval.ms=50", "batch.num.messages=100", "log_level=0"});

  ASSERT_EQ(finished.status, 0) << finished.output;
  exporter.wait_for("kafka_consumer_records_consumed_total", of(group, topic), 40'100);
  EXPECT_EQ(failed_beside(40'100), 4);
}

TEST_F(Plugin, TellsSixHundredTopicsApart) {
  const Arguments nowhere{"bootstrap.servers=" + loopback(free_port()), "log_level=0"};
  must_run(host("many-topics", nowhere));

  const Scrape scrape =
      exporter.wait_for("kafka_producer_errors_total", {{"error", "_PURGE_QUEUE"}}, 600 * 6);
  const std::vector<Series> failed = scrape.find("kafka_producer_records_failed_total");
  EXPECT_EQ(failed.size(), 600);
  EXPECT_THAT(failed, testing::Each(testing::Field(&Series::value, 6)));
}

TEST_F(Plugin, AddsUpTwentyRestartsWithoutNewSeries) {
  std::map<std::string, std::set<Labels>> series_by_name;
  for (int life = 1; life <= 20; ++life) {
    must_run(kcat({"-P", "-t", topic}), lines(10));
    const Scrape scrape = exporter.wait_until("the last report", [&](const Scrape& latest) {
      const double sent = latest.value("kafka_producer_records_sent_total").value_or(0);
      EXPECT_GE(sent, 10 * (life - 1));
      return sent == 10 * life && !latest.value("kafka_client_instances");
    });
    for (const Series& series : scrape.all()) {
      if (series.labels.contains("application")) series_by_name[series.name].insert(series.labels);
    }
  }
  for (const auto& [name, label_sets] : series_by_name) EXPECT_EQ(label_sets.size(), 1) << name;
}

TEST_F(Plugin, CountsAForkedChildApartFromItsParent) {
  must_run(host("fork"));
  EXPECT_EQ(failed_beside(111), 0);
}

TEST_F(Plugin, ReportsWhenTheHostExitsWithoutClosing) {
  must_run(host("exit"));
  EXPECT_EQ(failed_beside(25), 0);
}

TEST_F(Plugin, ReportsWhileTheHostNeverPolls) {
  const Process running(host("never-poll"));
  EXPECT_EQ(failed_beside(40), 0);
  EXPECT_EQ(exporter.scrape().value("kafka_client_instances", {{"type", "producer"}, {"source", "plugin"}}),
            1);
}

TEST_F(Plugin, ShowsRecordsThatQueueWhileKafkaIsDown) {
  const Process running(host("never-poll", {"bootstrap.servers=" + loopback(free_port())}));
  const Scrape scrape = exporter.wait_for("kafka_producer_queued_records", {}, 40);
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total"), 0);
}

TEST_F(Plugin, CountsRecordsThatAreLostByClosingWhileKafkaIsDown) {
  must_run(host("close", {"bootstrap.servers=" + loopback(free_port())}));
  exporter.wait_for("kafka_producer_errors_total", {{"error", "_DESTROY"}}, 100);
  EXPECT_EQ(failed_beside(0), 100);
}

TEST_F(Plugin, LetsItsHostSurviveAClientThatCannotBeMade) {
  must_run(Arguments{"MALLOC_PERTURB_=85"} + host("retry"));
  must_run(Arguments{"MALLOC_PERTURB_=85", with_current_librdkafka()} + host("retry"));
  EXPECT_EQ(failed_beside(14), 0);
}

TEST_F(Plugin, SurvivesABatchThatIsRefusedAtOnce) {
  must_run(host("batch"));
  EXPECT_EQ(failed_beside(1), 3);
}

TEST_F(Plugin, CarriesAnyBytesOfAClientId) {
  for (const char* id : {"a\"b\\c%", "\xff", "\xfe"})
    must_run(kcat({"-P", "-t", topic, "-X", std::string("client.id=") + id}), "x\n");
  EXPECT_EQ(failed_beside(3), 0);
  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.find("kafka_producer_records_sent_total").size(), 3);
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total", {{"client_id", "a\"b\\c%"}}), 1);
}

TEST_F(Plugin, IsCountedOnceBesideTheSameClientsStatistics) {
  const Process running(host("statistics", {"statistics.interval.ms=100", "log_level=0"}));
  const auto post_statistics = [&] {
    const std::string all = running.output();
    const std::size_t end = all.rfind('\n');
    const std::size_t start = all.rfind('\n', end - 1) + 1;
    return end != std::string::npos &&
           http_post(exporter.clients_url("/v1/librdkafka-stats?application=shop&instance=any"),
                     all.substr(start, end - start), {"Authorization: Bearer token"})
                   .status == 200;
  };
  exporter.wait_until("both sources", [&](const Scrape& scrape) {
    EXPECT_LE(scrape.value("kafka_producer_records_sent_total"), 100);
    return post_statistics() && scrape.value("kafka_producer_records_failed_total") == 0 &&
           scrape.value("kafka_producer_records_sent_total") == 100;
  });

  const Scrape scrape = exporter.scrape();
  EXPECT_EQ(scrape.value("kafka_producer_records_sent_total"), 100);
  EXPECT_EQ(scrape.value("kafka_client_instances"), 1);
}

TEST_F(Plugin, IsNotNeededForStatisticsInAFile) {
  const Process running({build_path("plugin-host"), "statistics", topic,
                         "bootstrap.servers=" + kafka().address(), "statistics.interval.ms=100",
                         "log_level=0"});
  Exporter reader({kafka().server_flag(), "--topic.filter=" + topic,
                   "--clients.stats-files=" + running.output_path() + "?application=from-file"});
  reader.wait_for("tidemark_kafka_up", {}, 1);

  const Scrape scrape =
      reader.wait_for("kafka_producer_records_sent_total",
                      {{"application", "from-file"}, {"kafka_cluster", "tidemark-local-clusteQ"}}, 100);

  EXPECT_EQ(scrape.value("kafka_client_instances", {{"source", "statistics"}}), 1);
  EXPECT_EQ(scrape.value("kafka_producer_records_failed_total"), absent);
  EXPECT_EQ(scrape.value("kafka_producer_record_error_rate"), absent);
}

TEST_F(Plugin, LeavesNothingBehindAfterAThousandClients) {
  const std::uint16_t hung_port = free_port();
  const Socket never_answers = Socket::listen_on(hung_port);
  for (const std::string& url :
       {exporter.clients_url(), "http://" + loopback(free_port()), "http://" + loopback(hung_port)}) {
    const std::string output =
        must_run(environment() + Arguments{"TIDEMARK_URL=" + url, build_path("plugin-host"), "churn", topic,
                                           plugin_property(), "log_level=0"});
    EXPECT_THAT(output, HasSubstr("nothing left over")) << url;
    EXPECT_EQ(occurrences(output, "tidemark-plugin: "), url == exporter.clients_url() ? 0 : 1) << output;
  }
}

TEST_F(Plugin, NeverFailsItsHostForAWrongEnvironment) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"TIDEMARK_URL=https://127.0.0.1:1", "must look like http://HOST:PORT"},
      {"TIDEMARK_URL=" + exporter.url(""), "clients.listen_address"},
      {"TIDEMARK_TOKEN=wrong", "refused the token"},
  };
  for (const auto& [variable, cure] : mistakes) {
    const Arguments producer{variable, "kcat",           "-P", "-b", kafka().address(), "-t", topic,
                             "-X",     plugin_property()};
    EXPECT_THAT(must_run(environment() + producer, "x\n"), HasSubstr(cure));
  }
  EXPECT_EQ(must_run({"kcat", "-C", "-e", "-q", "-b", kafka().address(), "-t", topic}), "x\nx\nx\n");
}

std::set<std::string> in_plugin_file(const std::string& readelf_flag, const RE2& pattern) {
  const std::string listing =
      must_run({"LC_ALL=C", "readelf", "--wide", readelf_flag, build_path("tidemark-plugin.so")});
  std::set<std::string> found;
  re2::StringPiece rest(listing);
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) found.insert(match);
  return found;
}

TEST(PluginFile, NeedsNoSymbolNewerThanGlibc228) {
  const auto versions = in_plugin_file("--version-info", R"(Name: (\S+))");
  EXPECT_FALSE(versions.empty());
  for (const std::string& version : versions) {
    int minor = 0;
    EXPECT_TRUE(RE2::FullMatch(version, R"(GLIBC_2\.(\d+)(?:\.\d+)?)", &minor) && minor <= 28) << version;
  }
}

// In glibc 2.28, the thread and loader functions are in libraries of their own.
TEST(PluginFile, NeedsGlibcsLibrariesAndNoOthers) {
  EXPECT_THAT(
      in_plugin_file("--dynamic", R"(\(NEEDED\).*\[(.+)\])"),
      testing::ElementsAre(testing::StartsWith("ld-linux"), "libc.so.6", "libdl.so.2", "libpthread.so.0"));
}

TEST(PluginFile, ExportsItsEntryPointAlone) {
  EXPECT_THAT(in_plugin_file("--dyn-syms", R"((?:GLOBAL|WEAK) +\w+ +\d+ (\S+))"),
              testing::ElementsAre("conf_init"));
}

}  // namespace
}  // namespace tidemark::test
