// Changing the settings of a running exporter.
#include <fmt/core.h>

#include <csignal>

#include "support/certificates.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

constexpr const char* reload_successful = "tidemark_config_last_reload_successful";

class Reload : public testing::Test {
 protected:
  std::string write(const std::string& toml) { return "--config.file=" + dir.write("tidemark.toml", toml); }

  TempDir dir;
};

TEST_F(Reload, OnSighupKeepsRatesCountersAndEverySeries) {
  const std::string topic = create_topic();
  const std::string group = group_at(topic, {{0, 0}});
  produce(topic, 0, 10);
  // At the tests' usual pace, settings would expire in a second.
  Exporter exporter({kafka().server_flag(), "--topic.filter=" + topic, "--collect.slow-interval=30s",
                     "--clients.listen-address=127.0.0.1:0", write("")});
  exporter.wait_for("kafka_topic_messages_in_per_sec", {}, 0);
  exporter.wait_for("kafka_topic_retention_seconds", {}, 604'800);
  produce(topic, 0, 100);
  ASSERT_EQ(
      http_post(exporter.clients_url("/v1/librdkafka-stats"), captured_statistics("2.14.1-producer")).status,
      200);
  Scrape before = exporter.after_cycles();

  write(
      fmt::format("metrics.exclude = 'size_bytes|disk_bytes'\n[[groups]]\nname = '{}'\nmax_lag = 7", group));
  exporter.process().signal(SIGHUP);

  const auto carries_on = [&](const Scrape& scrape) {
    EXPECT_THAT(scrape.value("kafka_topic_messages_in_per_sec"), Optional(Gt(0)));
    EXPECT_EQ(scrape.value("tidemark_kafka_up"), 1);
    for (const char* family :
         {"tidemark_kafka_requests_total", "tidemark_client_reports_total", "kafka_client_instances",
          "kafka_consumergroup_stalled_seconds", "kafka_topic_retention_seconds"}) {
      EXPECT_GE(scrape.value(family), before.value(family).value()) << family;
    }
    before = scrape;
    return !success(scrape, "sizes");
  };
  exporter.wait_until("the new settings", carries_on);
  const Scrape after = exporter.after_cycles(2);
  EXPECT_TRUE(carries_on(after));
  EXPECT_EQ(after.value("kafka_consumergroup_lag_limit"), 7);
  EXPECT_EQ(after.value("kafka_topic_size_bytes"), absent);
  EXPECT_EQ(after.value("tidemark_kafka_errors_total"), absent);
}

TEST_F(Reload, ByPostOnlyWhenEnabledAndABadFileKeepsTheOldSettings) {
  const Arguments flags{"--clients.listen-address=127.0.0.1:0", write("kafka.labels = 'site=old'")};
  EXPECT_EQ(http_post(Exporter(flags).url("/-/reload"), "").status, 403);
  const Exporter exporter(flags + Arguments{"--web.enable-lifecycle"});
  EXPECT_EQ(http_get(exporter.url("/-/reload")).status, 405);
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"kafka.labels = 'site=new'\nlog.levle = 'info'", "tidemark.toml:2: log.levle: unknown key"},
      {"web.telemetry_path = '/other'", "web.telemetry_path can change only with a restart"}};
  for (const auto& [toml, reason] : mistakes) {
    write(toml);
    const HttpReply refusal = http_post(exporter.url("/-/reload"), "");
    EXPECT_EQ(refusal.status, 500);
    EXPECT_THAT(refusal.body, HasSubstr(reason));
    EXPECT_THAT(exporter.log(), HasSubstr(reason));
    EXPECT_EQ(exporter.scrape().value(reload_successful, {{"site", "old"}}), 0);
  }
  write("kafka.labels = 'site=new'");
  EXPECT_EQ(http_post(exporter.url("/-/reload"), "").status, 200);
  EXPECT_EQ(exporter.scrape().value(reload_successful, {{"site", "new"}}), 1);
}

TEST_F(Reload, AReplacedSecretIsPickedUpAloneAndAnEmptyOneIsNot) {
  const std::string secret = dir.write("password", "outdated");
  dir.write("token", "first");
  const std::string clients = "clients = {listen_address = '127.0.0.1:0', token = '${file:token}'}\n";
  Exporter exporter(kafka().login_flags("monitor", "PLAIN") +
                    Arguments{"-X", "sasl.password=${file:" + secret + "}", write(clients)});
  const auto status_with = [&](const std::string& token) {
    return http_post(exporter.clients_url("/v1/reports"), "", {"Authorization: Bearer " + token}).status;
  };
  EXPECT_EQ(exporter.after_cycles().value("tidemark_kafka_up"), 0);
  write("half an edit");

  dir.write("password", password);
  dir.write("token", "second");

  exporter.wait_for("tidemark_kafka_up", {}, 1);
  await("the new token", [&] { return status_with("first") == 401; });
  EXPECT_EQ(status_with("second"), 400);
  for (const char* emptied : {"password", "token"}) {
    dir.write(emptied, "");
    await("a refusal", [&] { return occurrences(exporter.log(), std::string(emptied) + " is empty") > 0; });
  }
  EXPECT_EQ(exporter.scrape().value(reload_successful), 0);
  EXPECT_EQ(status_with(""), 401);
  EXPECT_EQ(exporter.after_cycles(2).value("tidemark_kafka_up"), 1);
  EXPECT_THAT(exporter.log(), Not(HasSubstr(password)));
}

TEST_F(Reload, AFileThatComesAfterTheOneThatNamesItIsWaitedFor) {
  const std::string web = dir.write("web.yml", "");
  const Exporter exporter({"--clients.listen-address=127.0.0.1:0", "--web.config.file=" + web});
  dir.write("web.yml", "tls_server_config: {cert_file: late.crt, key_file: late.key}");
  await("a refusal", [&] { return exporter.scrape().value(reload_successful) == 0; });

  make_certificate(dir.path("late"));

  EXPECT_TRUE(eventually([&] { return occurrences(exporter.log(), "the settings were reloaded") == 1; }));
  EXPECT_EQ(occurrences(exporter.log(), "late.crt: No such file"), 1);
}

}  // namespace
}  // namespace tidemark::test
