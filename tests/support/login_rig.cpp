#include "support/login_rig.hpp"

#include <fmt/core.h>

#include "support/certificates.hpp"
#include "support/scene.hpp"

namespace tidemark::test {
namespace {

void expect_no_secret(const Exporter& exporter, const std::string& secret) {
  const std::string shown = exporter.log() + exporter.scrape().text() + http_get(exporter.url("/")).body;
  EXPECT_THAT(shown, Not(HasSubstr(password)));
  EXPECT_THAT(shown, Not(HasSubstr(secret)));
}

}  // namespace

LoginRig& LoginRig::shared() {
  static LoginRig rig;
  return rig;
}

LoginRig::LoginRig() : broker_(prepare()) {
  broker_.run_tool("TopicCommand", {"--create", "--topic", "events"});
}

LoneBroker::Options LoginRig::prepare() {
  for (const char* name : {"ca", "broker"}) make_certificate(file(name));
  issue_certificate(file("client"), file("ca"), "DNS:monitor");
  issue_certificate(file("middle"), file("ca"));
  issue_certificate(file("far"), file("middle"), "DNS:monitor");
  dir_.write("keystore.pem", read_file(file("broker.key")) + read_file(file("broker.crt")));
  must_run({"javac", "-cp", build_path("tools/kafka/*"), "-proc:none", "-d", file("classes"),
            source_path("tests/hosts/MskValidator.java")});
  return {.listeners = {{"MTLS", "SSL"},
                        {"OAUTH", "SASL_PLAINTEXT"},
                        {"MSK", "SASL_PLAINTEXT"},
                        {"KERBEROS", "SASL_PLAINTEXT"}},
          .properties =
              fmt::format(R"(ssl.client.auth=required
ssl.keystore.type=PEM
ssl.keystore.location={0}keystore.pem
ssl.truststore.type=PEM
ssl.truststore.location={0}ca.crt
sasl.enabled.mechanisms=OAUTHBEARER
listener.name.oauth.oauthbearer.sasl.jaas.config={1} required unsecuredLoginStringClaim_sub="broker";
listener.name.oauth.connections.max.reauth.ms=3000
listener.name.msk.oauthbearer.sasl.jaas.config={1} required unsecuredLoginStringClaim_sub="broker" record="{0}tokens";
listener.name.msk.oauthbearer.sasl.server.callback.handler.class=MskValidator
sasl.kerberos.service.name=kafka
listener.name.kerberos.sasl.enabled.mechanisms=GSSAPI
listener.name.kerberos.connections.max.reauth.ms=3000
listener.name.kerberos.gssapi.sasl.jaas.config=com.sun.security.auth.module.Krb5LoginModule required \
  useKeyTab=true storeKey=true isInitiator=false keyTab="{2}" principal="kafka/127.0.0.1@{3}";
)",
                          file(""), "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule",
                          kdc_.keytab("kafka"), Kdc::realm),
          .environment = {"BROKER_CLASSES=" + file("classes"),
                          "JAVA_TOOL_OPTIONS=-Djava.security.krb5.conf=" + kdc_.config_file()}};
}

std::string LoginRig::last_msk_token() const {
  std::string tokens = read_file(file("tokens"));
  tokens.pop_back();
  return tokens.substr(tokens.rfind('\n') + 1);
}

void expect_to_log_in(Exporter& exporter, const std::string& secret) {
  EXPECT_EQ(exporter.wait_for("kafka_topic_compacted", {{"topic", "events"}}, 0).value("tidemark_broker_up"),
            1);
  expect_no_secret(exporter, secret);
}

void expect_to_fail(Exporter& exporter, const std::string& error, const std::string& words,
                    const std::string& secret) {
  const Scrape scrape = exporter.wait_until(error, [&](const Scrape& latest) {
    return latest.value("tidemark_kafka_errors_total", {{"error", error}}) >= 3;
  });
  EXPECT_EQ(scrape.value("tidemark_kafka_up"), 0);
  EXPECT_EQ(occurrences(exporter.log(), words), 1) << exporter.log();
  expect_no_secret(exporter, secret);
}

}  // namespace tidemark::test
