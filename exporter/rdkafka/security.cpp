#include "rdkafka/security.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <sstream>
#include <stdexcept>

#include "auth/aws.hpp"
#include "auth/sasl.hpp"
#include "auth/secrets.hpp"
#include "auth/tls.hpp"
#include "auth/tokens.hpp"
#include "auth/web_call.hpp"
#include "model/text.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::rdkafka {
namespace {

constexpr const char* token_url = "sasl.oauthbearer.token.endpoint.url";

[[noreturn]] void refuse(std::string_view name, std::string_view reason) {
  const std::string subject = name.starts_with("kafka.") ? std::string(name) : model::named("property", name);
  throw std::invalid_argument(fmt::format("{}: {}", subject, reason));
}

// Puts the setting's name in front of what `read` throws.
template <class Read>
auto on_behalf_of(std::string_view name, Read read) try {
  return read();
} catch (const std::exception& error) {
  refuse(name, error.what());
}

class SecurityReader {
 public:
  SecurityReader(const Properties& properties, const LoginSettings& settings)
      : properties_(properties), settings_(settings), conf_(make_conf(for_librdkafka(properties))) {}

  [[nodiscard]] auth::Security read() const {
    refuse_what_has_no_effect();
    auth::Security security;
    if (uses_tls()) security.tls = std::make_shared<const auth::TlsClient>(tls());
    if (uses_sasl()) security.sasl = sasl();
    return security;
  }

 private:
  // As librdkafka understood it, or its default.
  [[nodiscard]] std::string effective(const char* name) const {
    std::size_t size = 0;
    if (rd_kafka_conf_get(conf_.get(), name, nullptr, &size) != RD_KAFKA_CONF_OK || size == 0) return {};
    std::string value(size, '\0');
    rd_kafka_conf_get(conf_.get(), name, value.data(), &size);
    value.resize(value.find('\0'));
    return value;
  }

  [[nodiscard]] std::string given(const std::string& name) const {
    return properties_.contains(name) ? properties_.at(name) : "";
  }

  [[nodiscard]] std::string needed(const std::string& name) const {
    if (given(name).empty()) refuse(name, "a login needs it");
    return given(name);
  }

  [[nodiscard]] bool uses_tls() const { return effective("security.protocol").ends_with("ssl"); }
  [[nodiscard]] bool uses_sasl() const { return effective("security.protocol").starts_with("sasl"); }

  // librdkafka's default is GSSAPI, which would be a surprise for someone who gave only a password.
  [[nodiscard]] std::string mechanism() const {
    const bool names_kerberos = std::ranges::any_of(
        properties_, [](const auto& entry) { return scope_of(entry.first) == Scope::kerberos; });
    std::string name = given("sasl.mechanism").empty() && names_kerberos ? "GSSAPI" : given("sasl.mechanism");
    if (name == "AWS_MSK_IAM")
      refuse("sasl.mechanism", "for MSK's IAM login, set it to OAUTHBEARER and set kafka.aws_region");
    if (!RE2::FullMatch(name, "PLAIN|SCRAM-SHA-256|SCRAM-SHA-512|OAUTHBEARER|GSSAPI"))
      refuse("sasl.mechanism", "set it to PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or GSSAPI");
    return name;
  }

  // Empty if nothing is.
  [[nodiscard]] std::string_view missing_for(Scope scope, std::string_view name) const {
    if (scope == Scope::any) return {};
    if (scope == Scope::tls) return uses_tls() ? "" : "security.protocol is SSL or SASL_SSL";
    if (!uses_sasl()) return "security.protocol is SASL_SSL or SASL_PLAINTEXT";
    if (scope == Scope::sasl) return {};
    if (scope == Scope::kerberos) return mechanism() == "GSSAPI" ? "" : "sasl.mechanism is GSSAPI";
    if (scope == Scope::password) {
      const bool is_used = mechanism() == "GSSAPI" ? name == "sasl.password" : mechanism() != "OAUTHBEARER";
      return is_used ? "" : "sasl.mechanism is PLAIN or SCRAM";
    }
    if (mechanism() != "OAUTHBEARER") return "sasl.mechanism is OAUTHBEARER";
    return scope == Scope::token_server && given(token_url).empty()
               ? "sasl.oauthbearer.token.endpoint.url is set"
               : "";
  }

  void refuse_what_has_no_effect() const {
    const auto check = [&](std::string_view name, const std::string& value, Scope scope) {
      const std::string_view missing = value.empty() ? "" : missing_for(scope, name);
      if (!missing.empty()) refuse(name, fmt::format("it has no effect unless {}", missing));
    };
    for (const auto& [name, value] : properties_) check(name, value, scope_of(name));
    check("kafka.tls_server_name", settings_.tls_server_name, Scope::tls);
    check("kafka.token_file", settings_.token_file, Scope::token);
    check("kafka.token_command", settings_.token_command, Scope::token);
    check("kafka.aws_region", settings_.aws_region, Scope::token);
    check("kafka.kerberos_config", settings_.kerberos_config, Scope::kerberos);
  }

  [[nodiscard]] auth::Pem pem(const std::string& stem) const {
    const std::string text = given(stem + ".pem");
    const std::string path = given(stem + ".location");
    if (!text.empty() && !path.empty())
      refuse(stem + ".pem", fmt::format("set it or {}.location, not both", stem));
    return {stem + (text.empty() ? ".location" : ".pem"), text, path};
  }

  [[nodiscard]] auth::TlsOptions tls() const {
    auth::TlsOptions tls{.authorities = pem("ssl.ca"),
                         .crl_location = given("ssl.crl.location"),
                         .cipher_suites = given("ssl.cipher.suites"),
                         .curves = given("ssl.curves.list"),
                         .signature_algorithms = given("ssl.sigalgs.list"),
                         .verify_certificate = effective("enable.ssl.certificate.verification") != "false",
                         .verify_host = effective("ssl.endpoint.identification.algorithm") != "none",
                         .server_name = settings_.tls_server_name,
                         .certificate = pem("ssl.certificate"),
                         .key = pem("ssl.key"),
                         .key_password = given("ssl.key.password"),
                         .keystore_location = given("ssl.keystore.location"),
                         .keystore_password = given("ssl.keystore.password")};
    if (tls.certificate.is_set() != tls.key.is_set())
      refuse((tls.key.is_set() ? tls.certificate : tls.key).setting,
             "a client certificate needs both the certificate and its key");
    if (tls.key.is_set() && !tls.keystore_location.empty())
      refuse("ssl.keystore.location", "set it or a PEM certificate and key, not both");
    return tls;
  }

  [[nodiscard]] auth::SaslOptions sasl() const {
    auth::SaslOptions sasl{mechanism()};
    if (sasl.mechanism == "OAUTHBEARER") {
      sasl.extensions = extensions();
      sasl.provider = std::make_shared<auth::CredentialProvider>(tokens());
      return sasl;
    }
    auth::require_sasl_mechanism(sasl.mechanism);
    if (sasl.mechanism == "GSSAPI") {
      sasl.service = effective("sasl.kerberos.service.name");
      if (auto fetch = tickets())
        sasl.provider = std::make_shared<auth::CredentialProvider>(std::move(fetch));
      return sasl;
    }
    sasl.username = needed("sasl.username");
    sasl.password = needed("sasl.password");
    return sasl;
  }

  [[nodiscard]] std::map<std::string, std::string> extensions() const {
    std::map<std::string, std::string> found;
    std::istringstream list(given("sasl.oauthbearer.extensions"));
    for (std::string item; std::getline(list, item, ',');) {
      std::string name;
      std::string value;
      if (!RE2::FullMatch(item, R"(\s*([A-Za-z]+)=([ -~]+?)\s*)", &name, &value) || name == "auth")
        refuse("sasl.oauthbearer.extensions",
               "write it as name=value,name=value, with names of letters alone");
      found[name] = value;
    }
    return found;
  }

  [[nodiscard]] auth::FetchCredential tokens() const {
    const auto sources = {given(token_url), settings_.token_file, settings_.token_command,
                          settings_.aws_region};
    if (std::ranges::count(sources, "") != std::ssize(sources) - 1) {
      refuse("sasl.mechanism", fmt::format("OAUTHBEARER needs exactly one of {}, kafka.token_file, "
                                           "kafka.token_command and kafka.aws_region",
                                           token_url));
    }
    if (!RE2::FullMatch(given("sasl.oauthbearer.method"), "(?i)|default|oidc"))
      refuse("sasl.oauthbearer.method", "set it to oidc, or leave it out");
    if (!settings_.token_command.empty())
      return [command = settings_.token_command] { return auth::token_from_command(command); };
    if (!settings_.aws_region.empty())
      return on_behalf_of("kafka.aws_region", [&] { return auth::msk_tokens(settings_.aws_region); });
    // It may be written after the exporter has started.
    if (!settings_.token_file.empty())
      return [path = settings_.token_file] { return auth::token_from_file(path); };

    const std::string authorities = given("https.ca.location");
    auth::OAuthClient client{given(token_url), needed("sasl.oauthbearer.client.id"),
                             needed("sasl.oauthbearer.client.secret"), given("sasl.oauthbearer.scope"),
                             authorities == "probe" ? "" : authorities};
    if (!auth::origin_of(client.url))
      refuse(token_url, "it is not an http or https URL; for a file, use kafka.token_file");
    const auth::TlsClient loads_its_file({.authorities = {"https.ca.location", "", client.ca_location}});
    return [client] { return auth::token_from_server(client); };
  }

  // Null where another program keeps the tickets.
  [[nodiscard]] auth::FetchCredential tickets() const {
    if (!settings_.kerberos_config.empty())
      on_behalf_of("kafka.kerberos_config", [&] { return auth::read_small_file(settings_.kerberos_config); });
    auth::KerberosLogin login{.keytab = given("sasl.kerberos.keytab"), .password = given("sasl.password")};
    if (login.keytab.empty() && login.password.empty()) return {};
    if (!login.keytab.empty() && !login.password.empty())
      refuse("sasl.kerberos.keytab", "set it or sasl.password, not both");
    const auto is_keytab = [&] { return auth::read_small_file(login.keytab).starts_with('\x05'); };
    if (!login.keytab.empty() && !on_behalf_of("sasl.kerberos.keytab", is_keytab))
      refuse("sasl.kerberos.keytab", login.keytab + " is not a keytab");
    login.principal = needed("sasl.kerberos.principal");
    return [login] { return auth::renew_ticket(login); };
  }

  const Properties& properties_;
  const LoginSettings& settings_;
  Conf conf_;
};

}  // namespace

auth::Security security_of(const Properties& properties, const LoginSettings& settings) {
  return SecurityReader(properties, settings).read();
}

auth::KerberosEnvironment kerberos_environment_of(const auth::Security& security,
                                                  const LoginSettings& settings) {
  return {settings.kerberos_config,
          security.sasl && security.sasl->mechanism == "GSSAPI" && security.sasl->provider};
}

}  // namespace tidemark::rdkafka
