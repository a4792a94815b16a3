// Every way to connect, and every way to get it wrong.
#include "support/certificates.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

Arguments property(const std::string& assignment) { return {"-X", assignment}; }

Arguments over_tls(const std::string& server) {
  return Arguments{"--kafka.server=" + server} + property("security.protocol=SSL") +
         property("ssl.ca.location=" + kafka().ca_file());
}

Arguments sasl_in_plain_text(const std::string& mechanism) {
  return Arguments{kafka().server_flag(Listener::sasl_plaintext)} +
         property("security.protocol=SASL_PLAINTEXT") + property("sasl.mechanism=" + mechanism) +
         property("sasl.username=monitor") + property(std::string("sasl.password=") + password);
}

// With both Kafka stacks, since the settings come through librdkafka.
void expect_to_connect(const Arguments& flags, const Arguments& environment = {}) {
  const std::string topic = create_topic();
  Exporter exporter(flags + Arguments{"--topic.filter=^task|" + topic, "--log.level=debug"},
                    Arguments{with_current_librdkafka()} + environment);
  const Scrape scrape = exporter.wait_for("kafka_topic_compacted", {}, 0);
  EXPECT_EQ(scrape.value("tidemark_broker_up"), 3);
  EXPECT_THAT(exporter.log() + scrape.text(), Not(HasSubstr(password)));
}

void expect_to_stay_up_and_say(const Arguments& flags, const std::string& error, const std::string& cure) {
  Exporter exporter(flags);
  const Scrape scrape = exporter.after_cycles(5);
  EXPECT_EQ(scrape.value("tidemark_kafka_up"), 0);
  EXPECT_EQ(scrape.value("tidemark_collector_success"), 0);
  EXPECT_THAT(scrape.value("tidemark_kafka_errors_total", {{"error", error}}), Optional(Gt(1)))
      << scrape.text();
  EXPECT_THAT(exporter.log(), HasSubstr(cure));
  EXPECT_EQ(occurrences(exporter.log(), " warn "), 1) << exporter.log();
  EXPECT_THAT(exporter.log(), Not(HasSubstr(password)));
  EXPECT_EQ(http_get(exporter.url("/-/ready")).status, 200);
}

TEST(Connecting, WorksOverTls) { expect_to_connect(over_tls(kafka().address(Listener::ssl))); }
TEST(Connecting, WorksWithScram256) { expect_to_connect(kafka().login_flags("monitor", "SCRAM-SHA-256")); }
TEST(Connecting, WorksWithPlain) { expect_to_connect(kafka().login_flags("monitor", "PLAIN")); }
TEST(Connecting, WorksWithSaslWithoutTls) { expect_to_connect(sasl_in_plain_text("SCRAM-SHA-512")); }

TEST(Connecting, WorksWithTheProductionExample) {
  TempDir dir;
  dir.write("ca.pem", read_file(kafka().ca_file()));
  const std::string file =
      dir.write("tidemark.toml", read_file(source_path("examples/todo-app-production.toml")));
  expect_to_connect({"--config.file=" + file, kafka().server_flag(Listener::sasl_ssl),
                     "--clients.listen-address=127.0.0.1:0"},
                    {std::string("KAFKA_PASSWORD=") + password, "TIDEMARK_TOKEN=token"});
}

TEST(Connecting, WorksWithTheCaGivenAsText) {
  expect_to_connect(Arguments{kafka().server_flag(Listener::ssl)} + property("security.protocol=ssl") +
                    property("ssl.ca.pem=${file:" + kafka().ca_file() + "}"));
}

TEST(Connecting, OutlastsSessionsThatExpire) {
  Exporter exporter(sasl_in_plain_text("PLAIN") + Arguments{"--metrics.exclude=retention|min_i|compacted"});
  const Scrape scrape = exporter.wait_until("several sessions", [](const Scrape& latest) {
    return latest.value("tidemark_kafka_requests_total", {{"api", "SaslHandshake"}}) >= 18;
  });
  EXPECT_EQ(scrape.value("tidemark_kafka_errors_total"), absent);
}

TEST(Connecting, AWrongPasswordIsNamed) {
  expect_to_stay_up_and_say(
      kafka().login_flags("monitor") + property(std::string("sasl.password=not-") + password),
      "SASL_AUTHENTICATION_FAILED", "check sasl.username and sasl.password");
}

TEST(Connecting, AMechanismThatTheListenerLacksIsNamed) {
  expect_to_stay_up_and_say(sasl_in_plain_text("SCRAM-SHA-256"), "SASL_AUTHENTICATION_FAILED",
                            "does not take SCRAM-SHA-256; set sasl.mechanism");
}

TEST(Connecting, AnUntrustedCertificateIsRefused) {
  const TempDir dir;
  make_certificate(dir.path("other"));
  expect_to_stay_up_and_say(
      over_tls(kafka().address(Listener::ssl)) + property("ssl.ca.location=" + dir.path("other.crt")),
      "TLS_FAILED", "set ssl.ca.location to the CA");
}

TEST(Connecting, ACertificateForAnotherHostIsRefusedUnlessThatCheckIsOff) {
  const Arguments by_name = over_tls("localhost:" + std::to_string(kafka().port(Listener::ssl)));
  expect_to_stay_up_and_say(by_name, "TLS_FAILED", "hostname mismatch");
  expect_to_connect(by_name + property("ssl.endpoint.identification.algorithm=none"));
}

TEST(Connecting, TheWrongProtocolForAListenerIsNamed) {
  expect_to_stay_up_and_say({kafka().server_flag(Listener::ssl)}, "MALFORMED_REPLY",
                            "set security.protocol to SSL or SASL_SSL");
  expect_to_stay_up_and_say(over_tls(kafka().address()), "TLS_FAILED", "set security.protocol to PLAINTEXT");
  expect_to_stay_up_and_say({kafka().server_flag(Listener::sasl_plaintext)}, "CONNECTION_CLOSED",
                            "needs a login");
  expect_to_stay_up_and_say(Arguments{kafka().server_flag()} + property("security.protocol=SASL_PLAINTEXT") +
                                property("sasl.mechanism=PLAIN") + property("sasl.username=monitor") +
                                property("sasl.password=x"),
                            "SASL_AUTHENTICATION_FAILED", "takes no login");
}

TEST(Connecting, OnTheSystemsLibrdkafkaScramCostsAtMostTheSettings) {
  const std::string topic = create_topic();
  Exporter exporter(kafka().login_flags("monitor") + Arguments{"--topic.filter=" + topic});
  const bool is_too_old = rdkafka::version_is_before(2, 6, 1);

  const Scrape scrape = exporter.wait_until("three rounds of settings", [&](const Scrape& latest) {
    return is_too_old ? latest.value("tidemark_kafka_errors_total", {{"api", "DescribeConfigs"}}) >= 3
                      : success(latest, "settings") == 1;
  });

  EXPECT_EQ(scrape.value("tidemark_collector_success"), is_too_old ? 7 : 8);
  EXPECT_EQ(scrape.value("kafka_topic_size_bytes"), 0);
  EXPECT_EQ(
      occurrences(
          exporter.log(),
          "cannot log in to Kafka 4 with SCRAM, even with the right password; run with librdkafka 2.6.1"),
      is_too_old ? 1 : 0);
  EXPECT_EQ(occurrences(exporter.log(), " warn "), is_too_old ? 1 : 0) << exporter.log();
}

TEST(Rights, ThatAreMissingCostOnlyTheirFamiliesAndAreNamedOnce) {
  const std::string topic = create_topic();
  const std::string permitted = unique_name("permitted");
  const std::string denied = unique_name("denied");
  commit({permitted, denied}, topic, {{0, 0}});
  TempDir dir;
  Exporter exporter(
      kafka().login_flags("limited") +
          Arguments{"--topic.filter=" + topic,
                    "--config.file=" + dir.write("t.toml", "[[groups]]\nname = '" + denied + "'")},
      {with_current_librdkafka()});

  const Scrape scrape = exporter.wait_until("several refusals", [](const Scrape& latest) {
    return latest.value("tidemark_kafka_errors_total",
                        {{"api", "DescribeConfigs"}, {"error", "TOPIC_AUTHORIZATION_FAILED"}}) >= 3;
  });

  EXPECT_EQ(scrape.value("kafka_consumer_lag", of(permitted, topic)), 0);
  for (const char* family : {"kafka_consumer_lag", "kafka_consumergroup_members"}) {
    EXPECT_EQ(scrape.value(family, {{"consumergroup", denied}}), absent);
  }
  EXPECT_EQ(scrape.value("kafka_topic_size_bytes"), absent);
  for (const char* collector : {"groups", "sizes", "settings"})
    EXPECT_EQ(success(scrape, collector), 0) << collector;
  EXPECT_EQ(success(scrape, "offsets"), 1);
  const std::string log = exporter.log();
  EXPECT_EQ(
      occurrences(log, "group \"" + denied + "\": GROUP_AUTHORIZATION_FAILED; grant Describe on the group"),
      1)
      << log;
  EXPECT_EQ(occurrences(log, "grant DescribeConfigs on the topic"), 1) << log;
  EXPECT_EQ(occurrences(log, "grant Describe on the cluster"), 1) << log;
}

}  // namespace
}  // namespace tidemark::test
