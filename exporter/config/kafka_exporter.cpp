#include "config/kafka_exporter.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "auth/secrets.hpp"
#include "config/values.hpp"
#include "model/text.hpp"

namespace tidemark::config {
namespace {

// clang-format off
constexpr auto flag_table = std::to_array<InheritedFlag>({
    {"offset.show-all", "", "If false, metrics.owned-partitions-only."},
    {"verbosity", "LEVEL", "Above 0, log.level is debug."},
    {"sasl.enabled", "", "Log in to Kafka."},
    {"sasl.mechanism", "NAME", "plain, scram-sha256, scram-sha512, gssapi, oauthbearer or awsiam."},
    {"sasl.username", "NAME", "The user, the OAuth client or the Kerberos principal."},
    {"sasl.password", "SECRET", "Its secret; or SASL_USER_PASSWORD."},
    {"sasl.aws-region", "REGION", "kafka.aws-region; or AWS_REGION."},
    {"sasl.oauthbearer-token-url", "URL", "sasl.oauthbearer.token.endpoint.url; or SASL_OAUTHBEARER_TOKEN_URL."},
    {"sasl.oauthbearer-scopes", "LIST", "sasl.oauthbearer.scope, with commas."},
    {"sasl.oauthbearer-token-file", "PATH", "kafka.token-file."},
    {"sasl.service-name", "NAME", "sasl.kerberos.service.name."},
    {"sasl.kerberos-config-path", "PATH", "kafka.kerberos-config."},
    {"sasl.realm", "REALM", "The realm of sasl.kerberos.principal."},
    {"sasl.kerberos-auth-type", "TYPE", "keytabAuth for a keytab; anything else for a password."},
    {"sasl.keytab-path", "PATH", "sasl.kerberos.keytab."},
    {"tls.enabled", "", "Use TLS to Kafka."},
    {"tls.server-name", "NAME", "kafka.tls-server-name."},
    {"tls.ca-file", "PATH", "ssl.ca.location."},
    {"tls.cert-file", "PATH", "ssl.certificate.location."},
    {"tls.key-file", "PATH", "ssl.key.location."},
    {"tls.insecure-skip-tls-verify", "", "Do not verify the brokers' certificates."},
    {"server.tls.enabled", "", "Serve metrics over TLS."},
    {"server.tls.mutual-auth-enabled", "", "Require and verify the scrapers' certificates."},
    {"server.tls.ca-file", "PATH", "The scrapers' CA."},
    {"server.tls.cert-file", "PATH", "The listener's certificate."},
    {"server.tls.key-file", "PATH", "The listener's key."},
    {"use.consumelag.zookeeper", "", "Refused if true."},
    {"kafka.version", "VERSION"}, {"refresh.metadata", "DURATION"}, {"concurrent.enable"}, {"topic.workers", "COUNT"},
    {"group.workers", "COUNT"}, {"group.metrics.timeout", "DURATION"}, {"log.enable-sarama"}, {"sasl.handshake"},
    {"sasl.disable-PA-FX-FAST"}, {"kafka.allow-auto-topic-creation"}, {"zookeeper.server", "HOST:PORT"},
});
// clang-format on

class Translation {
 public:
  Translation(const InheritedValues& values, Inputs& inputs) : values_(values), inputs_(inputs) {}

  void run() {
    if (is_on("use.consumelag.zookeeper")) {
      throw Error(
          "--use.consumelag.zookeeper: Tidemark does not read offsets from ZooKeeper, where only clients "
          "from "
          "before Kafka 0.9 keep them; remove the flag");
    }
    if (!is_on("offset.show-all", true)) set("metrics.owned-partitions-only", "offset.show-all", "true");
    if (take("verbosity").find_first_of("123456789") != std::string::npos)
      set("log.level", "verbosity", "debug");
    inputs_.needs_tls = is_on("tls.enabled");
    inputs_.needs_sasl = is_on("sasl.enabled");
    if (inputs_.needs_tls) translate_tls();
    if (inputs_.needs_sasl) translate_sasl();
    if (is_on("server.tls.enabled")) translate_server_tls();
    note_leftovers();
  }

 private:
  // As in kafka_exporter, an empty value is none.
  std::string take(std::string_view flag, const char* variable = nullptr) {
    taken_.insert(flag);
    const std::string value = values_.contains(flag) ? values_.at(flag) : "";
    return value.empty() && variable != nullptr ? auth::environment(variable) : value;
  }

  bool is_on(std::string_view flag, bool by_default = false) {
    const std::string text = take(flag);
    bool value = by_default;
    if (!text.empty())
      interpret(input(flag, text), [&](const Value& given) { value = parse_switch(given.text); });
    return value;
  }

  static Input input(std::string_view flag, std::string text) {
    return {{std::move(text)}, fmt::format("--{}", flag), true};
  }

  void add(const std::string& property, std::string_view flag, const std::string& text) {
    if (!text.empty()) inputs_.properties.try_emplace(property, input(flag, text));
  }
  void add(const std::string& property, std::string_view flag) { add(property, flag, take(flag)); }

  void set(std::string_view setting, std::string_view flag, const std::string& text) {
    if (!text.empty()) inputs_.settings.try_emplace(setting, std::vector{input(flag, text)});
  }

  std::string needed(std::string_view flag, const char* variable = nullptr) {
    std::string value = take(flag, variable);
    if (!value.empty()) return value;
    throw Error(fmt::format("--{}: it is needed with these flags{}{}", flag,
                            variable != nullptr ? "; set it or " : "", variable != nullptr ? variable : ""));
  }

  void translate_tls() {
    const std::string authorities = take("tls.ca-file");
    set("kafka.tls-server-name", "tls.server-name", take("tls.server-name"));
    if (is_on("tls.insecure-skip-tls-verify")) {
      add("enable.ssl.certificate.verification", "tls.insecure-skip-tls-verify", "false");
      add("ssl.endpoint.identification.algorithm", "tls.insecure-skip-tls-verify", "none");
    } else {
      add("ssl.ca.location", "tls.ca-file", authorities);
    }
    // Its Helm chart names both files whether or not the Secret has them.
    const std::string certificate = take("tls.cert-file");
    std::error_code unreadable;
    if (!std::filesystem::exists(certificate, unreadable) &&
        !std::filesystem::exists(take("tls.key-file"), unreadable)) {
      if (!certificate.empty())
        inputs_.notices.emplace_back(
            "neither --tls.cert-file nor --tls.key-file exists, so there is no client certificate");
      return;
    }
    add("ssl.certificate.location", "tls.cert-file");
    add("ssl.key.location", "tls.key-file");
  }

  void translate_sasl() {
    static const std::map<std::string, std::string> mechanisms = {
        {"plain", "PLAIN"},   {"scram-sha256", "SCRAM-SHA-256"}, {"scram-sha512", "SCRAM-SHA-512"},
        {"gssapi", "GSSAPI"}, {"oauthbearer", "OAUTHBEARER"},    {"awsiam", "OAUTHBEARER"}};
    std::string name = model::lower_case(take("sasl.mechanism"));
    if (name.empty()) name = values_.contains("sasl.kerberos-auth-type") ? "gssapi" : "plain";
    if (!mechanisms.contains(name)) {
      throw Error(
          fmt::format("--sasl.mechanism: {:?} is not one of plain, scram-sha256, scram-sha512, gssapi, "
                      "oauthbearer, awsiam",
                      name));
    }
    add("sasl.mechanism", "sasl.mechanism", mechanisms.at(name));
    if (name == "awsiam") {
      set("kafka.aws-region", "sasl.aws-region", needed("sasl.aws-region", "AWS_REGION"));
    } else if (name == "oauthbearer") {
      translate_oauth();
    } else if (name == "gssapi") {
      translate_kerberos();
    } else {
      add("sasl.username", "sasl.username");
      add("sasl.password", "sasl.password", take("sasl.password", "SASL_USER_PASSWORD"));
    }
  }

  void translate_oauth() {
    if (const std::string file = take("sasl.oauthbearer-token-file"); !file.empty()) {
      set("kafka.token-file", "sasl.oauthbearer-token-file", file);
      return;
    }
    add("sasl.oauthbearer.token.endpoint.url", "sasl.oauthbearer-token-url",
        needed("sasl.oauthbearer-token-url", "SASL_OAUTHBEARER_TOKEN_URL"));
    add("sasl.oauthbearer.client.id", "sasl.username", needed("sasl.username"));
    add("sasl.oauthbearer.client.secret", "sasl.password", take("sasl.password", "SASL_USER_PASSWORD"));
    std::string scopes = take("sasl.oauthbearer-scopes");
    std::ranges::replace(scopes, ',', ' ');
    add("sasl.oauthbearer.scope", "sasl.oauthbearer-scopes", scopes);
  }

  void translate_kerberos() {
    const std::string user = needed("sasl.username");
    const std::string realm = take("sasl.realm");
    const bool has_realm = realm.empty() || user.find('@') != std::string::npos;
    add("sasl.kerberos.principal", "sasl.username", has_realm ? user : user + "@" + realm);
    add("sasl.kerberos.service.name", "sasl.service-name");
    set("kafka.kerberos-config", "sasl.kerberos-config-path", take("sasl.kerberos-config-path"));
    if (take("sasl.kerberos-auth-type") == "keytabAuth") {
      add("sasl.kerberos.keytab", "sasl.keytab-path", needed("sasl.keytab-path"));
    } else {
      add("sasl.password", "sasl.password", needed("sasl.password", "SASL_USER_PASSWORD"));
    }
  }

  void translate_server_tls() {
    const auto file = [&](std::string_view flag) {
      return auth::Pem{fmt::format("--{}", flag), "", needed(flag)};
    };
    auth::TlsServerOptions& tls = inputs_.web_tls.emplace();
    tls.certificate = file("server.tls.cert-file");
    tls.key = file("server.tls.key-file");
    if (!is_on("server.tls.mutual-auth-enabled")) return;
    tls.client_authorities = file("server.tls.ca-file");
    tls.asks_for_certificate = tls.requires_certificate = tls.verifies_certificate = true;
  }

  void note_leftovers() {
    std::vector<std::string_view> meaningless;
    std::vector<std::string_view> unused;
    for (const InheritedFlag& flag : flag_table) {
      if (taken_.contains(flag.name) || take(flag.name).empty()) continue;
      (flag.help.empty() ? meaningless : unused).push_back(flag.name);
    }
    if (!meaningless.empty())
      inputs_.notices.push_back(fmt::format("these flags of kafka_exporter have no meaning here: --{}",
                                            fmt::join(meaningless, ", --")));
    if (!unused.empty()) {
      inputs_.notices.push_back(
          fmt::format("as in kafka_exporter, these flags do nothing without their .enabled flag or "
                      "with this mechanism: --{}",
                      fmt::join(unused, ", --")));
    }
  }

  const InheritedValues& values_;
  Inputs& inputs_;
  std::set<std::string_view> taken_;
};

}  // namespace

std::span<const InheritedFlag> inherited_flags() { return flag_table; }

void translate(const InheritedValues& values, Inputs& inputs) { Translation(values, inputs).run(); }

}  // namespace tidemark::config
