#include "rdkafka/properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "auth/sasl.hpp"
#include "auth/tls.hpp"
#include "model/text.hpp"

namespace tidemark::rdkafka {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view name, Names names) { return std::ranges::find(names, name) != names.end(); }

bool starts_with_one_of(std::string_view name, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_tls_property(std::string_view name) {
  return is_one_of(name, {"ssl.ca.location", "ssl.ca.pem", "ssl.crl.location", "ssl.cipher.suites",
                          "ssl.curves.list", "ssl.sigalgs.list", "ssl.endpoint.identification.algorithm",
                          "enable.ssl.certificate.verification"});
}

bool is_sasl_property(std::string_view name) {
  return is_one_of(name, {"sasl.mechanism", "sasl.username", "sasl.password"});
}

[[noreturn]] void refuse(std::string_view name, std::string_view reason) {
  throw std::invalid_argument(fmt::format("{}: {}", model::named("property", name), reason));
}

// The value as librdkafka understood it, or its default.
std::string effective(const Conf& conf, const char* name) {
  std::size_t size = 0;
  if (rd_kafka_conf_get(conf.get(), name, nullptr, &size) != RD_KAFKA_CONF_OK || size == 0) return {};
  std::string value(size, '\0');
  rd_kafka_conf_get(conf.get(), name, value.data(), &size);
  value.resize(value.find('\0'));
  return value;
}

auth::TlsOptions tls_of(const Conf& conf) {
  auth::TlsOptions tls{
      .ca_location = effective(conf, "ssl.ca.location"),
      .ca_pem = effective(conf, "ssl.ca.pem"),
      .crl_location = effective(conf, "ssl.crl.location"),
      .cipher_suites = effective(conf, "ssl.cipher.suites"),
      .curves = effective(conf, "ssl.curves.list"),
      .signature_algorithms = effective(conf, "ssl.sigalgs.list"),
      .verify_certificate = effective(conf, "enable.ssl.certificate.verification") != "false",
      .verify_host = effective(conf, "ssl.endpoint.identification.algorithm") != "none",
  };
  if (!tls.ca_pem.empty() && !tls.ca_location.empty())
    refuse("ssl.ca.pem", "set it or ssl.ca.location, not both");
  const auth::TlsClient loads_its_files(tls);
  return tls;
}

auth::SaslOptions sasl_of(const Conf& conf) {
  auth::SaslOptions sasl{effective(conf, "sasl.mechanism"), effective(conf, "sasl.username"),
                         effective(conf, "sasl.password")};
  if (!is_one_of(sasl.mechanism, {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"})) {
    refuse("sasl.mechanism", "set it to PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
  }
  if (sasl.username.empty()) refuse("sasl.username", "a login needs it");
  if (sasl.password.empty()) refuse("sasl.password", "a login needs it");
  auth::require_sasl_mechanism(sasl.mechanism);
  return sasl;
}

}  // namespace

std::string canonical_name(std::string_view name) {
  std::string lower = model::lower_case(name);
  if (lower == "sasl.mechanisms") return "sasl.mechanism";
  if (lower == "metadata.broker.list") return "bootstrap.servers";
  return lower;
}

bool is_path_property(std::string_view canonical) { return canonical.ends_with(".location"); }

void check_property(const std::string& canonical, const std::string& value) {
  if (canonical == "bootstrap.servers") throw std::invalid_argument("give the brokers with kafka.server");
  if (is_one_of(canonical, {"group.id", "allow.auto.create.topics", "enable.sparse.connections",
                            "statistics.interval.ms"})) {
    throw std::invalid_argument("the exporter sets this itself");
  }
  const bool bears_on_security = starts_with_one_of(
      canonical, {"ssl", "sasl", "https", "oauth", "enable.ssl", "enable.sasl", "plugin", "builtin"});
  if (bears_on_security && !is_tls_property(canonical) && !is_sasl_property(canonical)) {
    throw std::invalid_argument(
        "Tidemark cannot honour this security property; docs/configuration.md lists those that it can");
  }
  make_conf({{canonical, value}});
}

auth::Security security_of(const Properties& properties) {
  const Conf conf = make_conf(properties);
  const std::string protocol = effective(conf, "security.protocol");
  const bool uses_tls = protocol.ends_with("ssl");
  const bool uses_sasl = protocol.starts_with("sasl");
  for (const auto& [name, value] : properties) {
    if (!uses_tls && is_tls_property(name))
      refuse(name, "it has no effect unless security.protocol is SSL or SASL_SSL");
    if (!uses_sasl && is_sasl_property(name)) {
      refuse(name, "it has no effect unless security.protocol is SASL_SSL or SASL_PLAINTEXT");
    }
  }

  auth::Security security;
  if (uses_tls) security.tls = tls_of(conf);
  if (uses_sasl) security.sasl = sasl_of(conf);
  return security;
}

}  // namespace tidemark::rdkafka
