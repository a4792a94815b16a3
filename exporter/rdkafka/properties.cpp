#include "rdkafka/properties.hpp"

#include <algorithm>
#include <stdexcept>

#include "model/text.hpp"

namespace tidemark::rdkafka {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view name, Names names) { return std::ranges::find(names, name) != names.end(); }

bool bears_on_security(std::string_view name) {
  return std::ranges::any_of(
      Names{"ssl", "sasl", "https", "oauth", "enable.ssl", "enable.sasl", "plugin", "builtin"},
      [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_ours_alone(std::string_view name) {
  const Scope scope = scope_of(name);
  return scope == Scope::token || scope == Scope::token_server || name == "sasl.kerberos.keytab";
}

}  // namespace

Scope scope_of(std::string_view canonical) {
  if (is_one_of(canonical, {"ssl.ca.location", "ssl.ca.pem", "ssl.crl.location", "ssl.cipher.suites",
                            "ssl.curves.list", "ssl.sigalgs.list", "ssl.endpoint.identification.algorithm",
                            "enable.ssl.certificate.verification", "ssl.certificate.location",
                            "ssl.certificate.pem", "ssl.key.location", "ssl.key.pem", "ssl.key.password",
                            "ssl.keystore.location", "ssl.keystore.password"})) {
    return Scope::tls;
  }
  if (is_one_of(canonical,
                {"sasl.oauthbearer.token.endpoint.url", "sasl.oauthbearer.client.id",
                 "sasl.oauthbearer.client.secret", "sasl.oauthbearer.scope", "https.ca.location"})) {
    return Scope::token_server;
  }
  if (is_one_of(canonical, {"sasl.oauthbearer.method", "sasl.oauthbearer.extensions"})) return Scope::token;
  if (is_one_of(canonical, {"sasl.kerberos.service.name", "sasl.kerberos.principal", "sasl.kerberos.keytab"}))
    return Scope::kerberos;
  if (is_one_of(canonical, {"sasl.username", "sasl.password"})) return Scope::password;
  return canonical == "sasl.mechanism" ? Scope::sasl : Scope::any;
}

std::string canonical_name(std::string_view name) {
  std::string lower = model::lower_case(name);
  if (lower == "sasl.mechanisms") return "sasl.mechanism";
  if (lower == "metadata.broker.list") return "bootstrap.servers";
  if (lower == "sasl.oauthbearer.client.credentials.client.id") return "sasl.oauthbearer.client.id";
  if (lower == "sasl.oauthbearer.client.credentials.client.secret") return "sasl.oauthbearer.client.secret";
  return lower;
}

bool is_path_property(std::string_view canonical) {
  return canonical.ends_with(".location") || canonical == "sasl.kerberos.keytab";
}

bool is_set_by_the_exporter(std::string_view canonical) {
  return is_one_of(canonical, {"group.id", "allow.auto.create.topics", "enable.sparse.connections",
                               "statistics.interval.ms", "isolation.level"});
}

void check_property(const std::string& canonical, const std::string& value) {
  if (canonical == "bootstrap.servers") throw std::invalid_argument("give the brokers with kafka.server");
  if (is_set_by_the_exporter(canonical)) throw std::invalid_argument("the exporter sets this itself");
  if (is_one_of(canonical, {"sasl.kerberos.kinit.cmd", "sasl.kerberos.min.time.before.relogin"})) {
    throw std::invalid_argument(
        "remove it; Tidemark renews its ticket itself from sasl.kerberos.keytab, or else reads the default "
        "cache");
  }
  if (bears_on_security(canonical) && scope_of(canonical) == Scope::any) {
    throw std::invalid_argument(
        "Tidemark cannot honour this security property; docs/connecting.md lists those that it can");
  }
  make_conf(for_librdkafka({{canonical, value}}));
}

Properties for_librdkafka(Properties properties) {
  std::erase_if(properties, [](const auto& entry) { return is_ours_alone(entry.first); });
  return properties;
}

}  // namespace tidemark::rdkafka
