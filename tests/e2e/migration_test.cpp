// What people bring from kafka_exporter, kcat and Kafka's own tools.
#include <fmt/core.h>

#include "support/scene.hpp"

namespace tidemark::test {
namespace {

TEST(Migration, TheCommunityChartsCommandLineWorksWithScramAndOnlyACa) {
  const std::string topic = create_topic();
  TempDir secret;
  secret.write("ca.crt", read_file(kafka().ca_file()));
  Exporter exporter({"--verbosity=0", "--log.enable-sarama", kafka().server_flag(Listener::sasl_ssl),
                     "--kafka.version=2.0.0", "--tls.enabled", "--tls.ca-file=" + secret.path("ca.crt"),
                     "--tls.cert-file=" + secret.path("tls.crt"), "--tls.key-file=" + secret.path("tls.key"),
                     "--tls.server-name=127.0.0.1", "--sasl.enabled", "--sasl.handshake=false",
                     "--sasl.username=monitor", std::string("--sasl.password=") + password,
                     "--sasl.mechanism=scram-sha512", "--kafka.labels=site=north,tier=1"},
                    {with_current_librdkafka()});

  const Scrape scrape = exporter.wait_for("kafka_topic_compacted", {{"topic", topic}}, 0);

  for (const Series& series : scrape.all())
    EXPECT_EQ(series.labels.contains("site") && series.labels.contains("tier"),
              !series.name.starts_with("process_"))
        << series;
  EXPECT_THAT(promtool_findings(scrape), Not(HasSubstr("error")));
  EXPECT_EQ(http_get(exporter.url("/")).status, 200);
  EXPECT_EQ(occurrences(exporter.log(), "no meaning here"), 1);
  EXPECT_THAT(exporter.log() + scrape.text(), Not(HasSubstr(password)));
}

TEST(Migration, WithoutShowAllAGroupWithMembersHasOffsetsOnlyForWhatTheyOwn) {
  const std::string left = create_topic();
  const std::string read = create_topic();
  const std::string live = group_at(left, {{0, 0}});
  commit({live}, read, {{0, 0}});
  const std::string empty = group_at(left, {{0, 0}});
  const Consumer member(live, read);
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + left + "|" + read, "--no-offset.show-all"});

  const Scrape scrape = exporter.wait_for("kafka_consumergroup_unassigned_partitions", of(live, read), 0);

  for (const std::string family : {"current_offset", "current_offset_sum", "lag", "lag_sum"}) {
    EXPECT_EQ(scrape.value("kafka_consumergroup_" + family, of(live, left)), absent);
    EXPECT_EQ(scrape.value("kafka_consumergroup_" + family, of(live, read)), 0);
    EXPECT_EQ(scrape.value("kafka_consumergroup_" + family, of(empty, left)), 0);
  }
  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(live, left)), 0);
}

TEST(Migration, TheMetricsMoveWithTheTelemetryPath) {
  const Exporter exporter({"--clients.listen-address=127.0.0.1:0", "--web.telemetry-path=/kafka/stats"});
  EXPECT_THAT(http_get(exporter.url("/kafka/stats")).body, HasSubstr("tidemark_build_info"));
  EXPECT_EQ(http_get(exporter.url("/metrics")).status, 404);
  EXPECT_THAT(http_get(exporter.url("/")).body, HasSubstr(R"(href="./kafka/stats")"));
}

TEST(Migration, WithoutAnyFlagTheServerIsKafkaExportersDefault) {
  EXPECT_THAT(must_run({build_path("tidemark"), "--config.check"}),
              HasSubstr("kafka.server is not set, so it is kafka:9092"));
  EXPECT_THAT(must_run({build_path("tidemark"), "--config.check", "--clients.listen-address=127.0.0.1:0"}),
              Not(HasSubstr("9092")));
}

void expect_to_work_with(const std::string& file) {
  const std::string topic = create_topic();
  Exporter exporter({"--kafka.properties-file=" + file, "--topic.filter=" + topic, "--log.level=debug"});
  EXPECT_EQ(exporter.wait_for("kafka_topic_compacted", {}, 0).value("tidemark_broker_up"), 3);
  EXPECT_THAT(exporter.log(), Not(HasSubstr(password)));
}

TEST(Migration, AFileThatKcatTakesWorks) {
  TempDir dir;
  const std::string file =
      dir.write("kcat.conf", fmt::format(R"(# Production
bootstrap.servers={}
security.protocol=sasl_ssl
ssl.ca.location={}
sasl.mechanisms=PLAIN
sasl.username=monitor
sasl.password={}
group.id=debugging
)",
                                         kafka().address(Listener::sasl_ssl), kafka().ca_file(), password));
  must_run({"kcat", "-F", file, "-L"});
  expect_to_work_with(file);
}

TEST(Migration, AFileThatKafkasToolsTakeWorksAsSavedOnWindows) {
  TempDir dir;
  const std::string text = fmt::format(
      "bootstrap.servers = {}\r\nsecurity.protocol: SASL_PLAINTEXT\r\n\r\nsasl.mechanism=PLAIN\r\n"
      "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\\r\n"
      "  username=\"monitor\" \\\r\n  password='{}';\r\nclient.dns.lookup=use_all_dns_ips\r\n",
      kafka().address(Listener::sasl_plaintext), password);
  must_run(Kafka::tool("TopicCommand", kafka().address(Listener::sasl_plaintext)) +
           Arguments{"--list", "--command-config", dir.write("client.properties", text)});
  expect_to_work_with(dir.write("client.properties", "\xEF\xBB\xBF" + text));
}

}  // namespace
}  // namespace tidemark::test
