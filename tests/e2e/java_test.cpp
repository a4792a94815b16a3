// The Java reporter, in Kafka's own tools and in real clients of three versions.
#include <re2/re2.h>

#include <atomic>
#include <csignal>

#include "support/detour.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

constexpr const char* reporter = "interceptor.classes=tidemark.Reporter";
constexpr const char* sent = "kafka_producer_records_sent_total";
constexpr const char* failed = "kafka_producer_records_failed_total";
constexpr const char* errors = "kafka_producer_errors_total";
constexpr const char* retried = "kafka_producer_records_retried_total";
constexpr const char* consumed = "kafka_consumer_records_consumed_total";
constexpr const char* request_latency = "kafka_producer_request_latency_avg";
constexpr const char* commit_latency = "kafka_consumer_commit_latency_avg";
constexpr model::ApiKey produce_api{0};

// Folders of build/tools.
constexpr const char* oldest = "kafka-2.8.2";
constexpr const char* newest = "kafka";

std::string jars(const std::string& kafka) { return build_path("tools/" + kafka + "/*"); }

std::string host_classes() {
  static const TempDir classes;
  static const std::string compiled =
      must_run({"javac", "--release", "11", "-proc:none", "-cp", jars(oldest), "-d", classes.path(),
                source_path("tests/hosts/JavaHost.java")});
  return classes.path();
}

// One of the client's own metrics, as Kafka's tools and the host print it.
double printed(const std::string& output, const std::string& name) {
  double value = 0;
  if (!RE2::PartialMatch(output,
                         "(?m)^(?:producer|consumer-coordinator)-metrics:" + name + R"(:\S* +:? ?([0-9.]+)$)",
                         &value))
    throw std::runtime_error("no " + name + " in:\n" + output);
  return value;
}

std::vector<std::string> beans(const std::string& output) {
  std::vector<std::string> lines;
  re2::StringPiece rest(output);
  for (std::string line; RE2::FindAndConsume(&rest, "(?m)^bean (.*)$", &line);) lines.push_back(line);
  return lines;
}

// The broker takes the records, but its first `count` answers are lost.
Detour::Rewrite lose_acknowledgements(std::atomic<int>& count) {
  return [&count](model::ApiKey api, std::string& /*body*/) {
    if (api == produce_api && count-- > 0) throw Detour::HangUp();
  };
}

std::string through_detour() { return "bootstrap.servers=" + loopback(kafka().advertised_detour_port(1)); }

class Java : public testing::Test {
 protected:
  [[nodiscard]] Arguments java(const std::string& version, const Arguments& environment = {}) const {
    return Arguments{"TIDEMARK_URL=" + exporter.clients_url(), "TIDEMARK_APPLICATION=shop",
                     "TIDEMARK_TOKEN=token\n"} +
           environment +
           Arguments{"java",
                     "-XX:TieredStopAtLevel=1",
                     "-XX:+UseSerialGC",
                     "-XX:-UsePerfData",
                     "-Dlog4j2.level=OFF",
                     "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                     "-cp",
                     jars(version) + ":" + build_path("tidemark-reporter.jar") + ":" + host_classes()};
  }

  [[nodiscard]] Arguments tool(const std::string& name, const Arguments& arguments) const {
    return java(newest) +
           Arguments{"org.apache.kafka.tools." + name,
                     "--bootstrap-server",
                     kafka().address(),
                     "--topic",
                     topic,
                     "--command-property",
                     reporter} +
           arguments;
  }

  [[nodiscard]] Arguments host(const std::string& scenario, const Arguments& properties = {},
                               const std::string& version = newest, const Arguments& environment = {}) const {
    return java(version, environment) +
           Arguments{"JavaHost", scenario, topic, reporter, "bootstrap.servers=" + kafka().address()} +
           properties;
  }

  std::string group = unique_name("group");
  std::string topic = create_topic(1, 1, {{"max.message.bytes", "20000"}});
  Exporter exporter{{"--clients.listen-address=127.0.0.1:0", "--clients.token=token"}};
};

TEST_F(Java, CountsKafkasLoadTestsExactlyWithTheirOwnLatencies) {
  const std::string reporters =
      "metric.reporters=org.apache.kafka.common.metrics.JmxReporter,JavaHost$LastCommitLatency";
  Process reader(tool("ConsumerPerformance", {"--num-records", "10000", "--group", group, "--timeout",
                                              "60000", "--command-property", reporters}));
  const std::string writer =
      must_run(tool("ProducerPerformance", {"--num-records", "10000", "--print-metrics", "--record-size",
                                            "1024", "--throughput", "1000"}));
  ASSERT_EQ(reader.wait(), 0) << reader.output();

  exporter.wait_for(consumed, of(group, topic), 10'000);
  const Labels labels{{"kafka_cluster", "tidemark-local-clusteQ"},
                      {"application", "shop"},
                      {"client_id", "perf-producer-client"}};
  const Scrape scrape = exporter.wait_for(sent, labels, 10'000);

  EXPECT_EQ(scrape.value(failed, labels), 0);
  EXPECT_EQ(scrape.value("kafka_producer_record_error_rate", labels), 0);
  // The tool prints three decimals.
  EXPECT_THAT(scrape.value(request_latency, labels),
              Optional(DoubleNear(printed(writer, "request-latency-avg"), 0.001)));
  EXPECT_THAT(scrape.value(commit_latency),
              Optional(DoubleNear(printed(reader.output(), "commit-latency-avg"), 0.001)));
  EXPECT_EQ(scrape.value("kafka_consumer_commits_failed_total"), absent);
  EXPECT_EQ(scrape.value("kafka_client_instances"), absent);
}

TEST_F(Java, CountsOnEachVersionAndGroupProtocol) {
  for (const auto& [version, protocol] : {std::pair{oldest, "classic"},
                                          {"kafka-3.9.1", "classic"},
                                          {newest, "classic"},
                                          {newest, "consumer"}}) {
    // JMX quotes this one.
    const std::string id = std::string(version) + R"(:"\,*%41 )" + protocol;
    SCOPED_TRACE(id);
    topic = create_topic(1, 1, {{"max.message.bytes", "20000"}});
    const std::string output = must_run(host(
        "roundTrip",
        {"client.id=" + id, "group.id=" + unique_name("group"), std::string("group.protocol=") + protocol},
        version));

    const Labels client{{"client_id", id}, {"kafka_cluster", "tidemark-local-clusteQ"}};
    exporter.wait_for(consumed, client, 100);
    const Scrape scrape = exporter.wait_for(failed, client, 100);

    EXPECT_EQ(scrape.value(sent, client), 100);
    EXPECT_THAT(scrape.value(request_latency, client),
                Optional(DoubleNear(printed(output, "request-latency-avg"), 1e-6)));
    EXPECT_THAT(scrape.value(commit_latency, client),
                Optional(DoubleNear(printed(output, "commit-latency-avg"), 1e-6)));
    EXPECT_THAT(output, Not(HasSubstr("tidemark-reporter: ")));
  }
}

TEST_F(Java, CountsRecordsThatTheBrokerRejects) {
  must_run(
      tool("ProducerPerformance", {"--record-size", "30000", "--throughput", "-1", "--num-records", "100"}));

  const Scrape scrape = exporter.wait_for(failed, {{"topic", topic}}, 100);

  EXPECT_EQ(scrape.value(sent), 0);
  EXPECT_EQ(scrape.value(errors, {{"error", "MSG_SIZE_TOO_LARGE"}}), 100);
}

TEST_F(Java, DoesNotCountRetriesAsRecords) {
  std::atomic<int> lost = 2;
  const Detour detour(lose_acknowledgements(lost));
  const std::string output = must_run(host("produce", {through_detour()}));
  ASSERT_GT(printed(output, "record-send-total"), 100);

  const Scrape scrape = exporter.wait_for(sent, {}, 100);

  EXPECT_EQ(scrape.value(failed), 0);
  EXPECT_EQ(scrape.value(retried), printed(output, "record-send-total") - 100);
}

TEST_F(Java, ShowsQueuedRecordsAndThoseThatAForcedCloseLoses) {
  std::atomic<int> lost = 1'000'000;
  const Detour detour(lose_acknowledgements(lost));
  Process stuck(host("stay", {through_detour(), "client.id=stuck"}));
  must_run(host("closeAtOnce", {through_detour(), "client.id=hasty"}));

  exporter.wait_for(errors, {{"client_id", "hasty"}, {"error", "_DESTROY"}}, 100);
  const Scrape scrape = exporter.wait_for("kafka_producer_queued_records", {{"client_id", "stuck"}}, 100);

  EXPECT_EQ(scrape.value(sent, {{"client_id", "stuck"}}), 0);
  EXPECT_EQ(scrape.value(request_latency), absent);
  EXPECT_EQ(scrape.value("kafka_client_instances", {{"type", "producer"}, {"source", "java"}}), 1);
  stuck.signal(SIGTERM);
  stuck.wait();
  EXPECT_EQ(exporter.scrape().value("kafka_client_instances"), absent);
}

TEST_F(Java, LeavesTheApplicationsMetricsAsTheyWere) {
  const auto beans_with = [&](const std::string& interceptors) {
    return beans(
        must_run(host("roundTrip", {interceptors, "client.id=same", "group.id=" + unique_name("group")})));
  };
  const auto without = beans_with("interceptor.classes=");
  EXPECT_THAT(without, testing::Contains(
                           "kafka.producer:type=producer-metrics,client-id=same record-send-total 200.0"));
  EXPECT_EQ(beans_with(reporter), without);
  exporter.wait_for(sent, {}, 100);
}

TEST_F(Java, CountsEveryRecordHoweverTheHostEnds) {
  for (const auto& [scenario, records] :
       {std::pair{"leaveOpen", 100}, {"closeInShutdownHook", 100}, {"closeInCallback", 101}}) {
    const Labels client{{"client_id", scenario}};
    must_run(host(scenario, {std::string("client.id=") + scenario}));
    EXPECT_EQ(exporter.wait_for(sent, client, records).value(failed, client), 0) << scenario;
  }
}

TEST_F(Java, CountsOnceWhenNamedTwiceAndSurvivesOddRecords) {
  const std::string output = must_run(
      host("oddRecords", {std::string(reporter) + ",tidemark.Reporter"}, oldest, {"TIDEMARK_APPLICATION="}));

  const Scrape scrape = exporter.wait_for(errors, {}, 3);

  EXPECT_EQ(scrape.value(sent, {{"application", "JavaHost"}, {"client_id", "producer"}}), 1);
  EXPECT_EQ(scrape.value(failed), 2);
  EXPECT_EQ(scrape.value(errors, {{"error", "_MSG_TIMED_OUT"}}), 2);
  EXPECT_EQ(scrape.value(errors, {{"error", "NullPointerException"}}), 1);
  EXPECT_EQ(output, "refused null\ndone\n");
}

TEST_F(Java, TrustsNoBeanThatTwoClientsShare) {
  must_run(host("twins", {"client.id=twin"}));
  const Scrape scrape = exporter.wait_for(sent, {{"client_id", "twin"}}, 200);
  EXPECT_EQ(scrape.value(request_latency), absent);
}

TEST_F(Java, CoversEachClientOfAStreamsApplicationUnderLastingNames) {
  produce(topic, 0, 10);
  const TempDir state;
  Process application(java(newest) + Arguments{source_path("tests/hosts/ReportingStreamsHost.java"),
                                               kafka().address(), group, topic, create_topic(),
                                               state.path()});

  exporter.wait_for(sent, {{"client_id", group + "-StreamThread-1-producer"}}, 10);
  application.signal(SIGTERM);
  application.wait();

  const Scrape scrape = exporter.scrape();
  const Labels reader{{"client_id", group + "-StreamThread-1-consumer"}, {"consumergroup", group}};
  EXPECT_EQ(scrape.value(consumed, reader), 10);
  // Its only commit is the one that it makes while the JVM exits.
  EXPECT_THAT(scrape.value(commit_latency, reader), Optional(Gt(0)));
}

TEST_F(Java, ForgetsClientsThatCannotBeMade) {
  for (const char* version : {oldest, newest})
    EXPECT_EQ(occurrences(must_run(host("failToConstruct", {}, version)), "Failed to construct"), 4);
  EXPECT_EQ(exporter.scrape().value("tidemark_client_reports_total").value_or(0), 0);
}

TEST_F(Java, LeavesNoThreadAfterAThousandClients) {
  const std::string output =
      must_run(host("churn", {"enable.idempotence=false", "linger.ms=0", "enable.metrics.push=false"}));

  EXPECT_THAT(output, testing::AllOf(HasSubstr("left: main"), Not(HasSubstr("tidemark"))));
  EXPECT_EQ(exporter.wait_for(sent, {}, 500).find(sent).size(), 1);
}

TEST_F(Java, NeverFailsItsHostForADeadExporterOrAWrongEnvironment) {
  const std::uint16_t hung_port = free_port();
  const Socket never_answers = Socket::listen_on(hung_port);
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"TIDEMARK_URL=http://" + loopback(free_port()), "Connection refused"},
      {"TIDEMARK_URL=https://" + loopback(free_port()), "must look like http://HOST:PORT"},
      {"TIDEMARK_URL=" + exporter.url(""), "clients.listen_address"},
      {"TIDEMARK_TOKEN=wrong", "refused the token"},
      {"TIDEMARK_TOKEN=s3cret with spaces", "without spaces"},
  };
  for (const auto& [variable, cure] : faults) {
    // Two clients close, so two reports fail.
    const std::string output = must_run(host("twins", {}, oldest, {variable}));
    EXPECT_THAT(output,
                testing::AllOf(HasSubstr(cure), testing::EndsWith("done\n"), Not(HasSubstr("s3cret"))));
    EXPECT_EQ(occurrences(output, "tidemark-reporter: "), 1) << output;
  }
  const Arguments hung{"TIDEMARK_URL=http://" + loopback(hung_port)};
  const Process staying(host("stay", {}, oldest, hung));
  EXPECT_THAT(must_run(host("twins", {}, oldest, hung)), HasSubstr("done\n"));
  EXPECT_TRUE(eventually([&] { return staying.output().ends_with("timed out\n"); })) << staying.output();
  EXPECT_EQ(occurrences(must_run({"kcat", "-C", "-e", "-q", "-b", kafka().address(), "-t", topic}), "x\n"),
            1300);
}

TEST_F(Java, IgnoresTheApplicationsProxiesAndFindsAnExporterThatStartsLate) {
  const std::string address = loopback(free_port());
  const std::string proxy_port = std::to_string(free_port());
  const Process running(host(
      "stay", {}, newest,
      {"TIDEMARK_URL=http://" + address + "/",
       "JDK_JAVA_OPTIONS=-Dhttp.nonProxyHosts= -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=" + proxy_port +
           " -DsocksNonProxyHosts= -DsocksProxyHost=127.0.0.1 -DsocksProxyPort=" + proxy_port}));
  await("a report to fail", [&] { return occurrences(running.output(), "will keep trying") > 0; });

  Exporter late({"--clients.listen-address=" + address});

  late.wait_for(sent, {}, 100);
  EXPECT_TRUE(eventually([&] { return running.output().ends_with("reporting to " + address + " again\n"); }));
}

}  // namespace
}  // namespace tidemark::test
