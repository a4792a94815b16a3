#include "config/connection.hpp"

#include <algorithm>
#include <cctype>

#include "config/java.hpp"
#include "config/properties_file.hpp"
#include "config/values.hpp"
#include "model/text.hpp"
#include "rdkafka/properties.hpp"

namespace tidemark::config {
namespace {

using Given = std::map<std::string, Input>;

void expand_jaas(Given& properties, Config& config) {
  const auto jaas = properties.extract("sasl.jaas.config");
  if (!jaas) return;
  interpret(jaas.mapped(), config, [&](const Value& value) {
    const JaasLogin login = parse_jaas(value.text);
    properties.try_emplace("sasl.username", Input{{login.username}, jaas.mapped().origin, true});
    properties.try_emplace("sasl.password", Input{{login.password}, jaas.mapped().origin, true});
  });
}

void add_properties_file(Given& properties, Config& config) {
  config.watched_files.insert(config.properties_file);
  Inputs file = read_properties_file(config.properties_file);
  const auto servers = file.properties.extract("bootstrap.servers");
  if (servers && config.cluster.bootstrap.empty())
    interpret(servers.mapped(),
              [&](const Value& value) { config.cluster.bootstrap = parse_servers(value.text); });
  expand_jaas(file.properties, config);
  properties.merge(file.properties);
  config.notices.insert(config.notices.end(), file.notices.begin(), file.notices.end());
}

void add_property(const std::string& name, const Value& value, Config& config) {
  std::string text = value.text;
  if (const auto advice = advice_on_java_property(name, text)) throw std::invalid_argument(*advice);
  if (rdkafka::is_path_property(name) && !text.empty() && text != "probe") {
    text = value.directory / text;
    config.watched_files.insert(text);
  }
  if (name == "ssl.cipher.suites" && text.starts_with("TLS_") && text.find("_WITH_") != std::string::npos)
    throw std::invalid_argument(
        "these names are Java's; give OpenSSL's, which openssl ciphers -stdname lists beside them");
  if (name == "sasl.mechanism")
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  rdkafka::check_property(name, text);
  config.cluster.properties[name] = text;
}

void raise_protocol(std::string& protocol, const Inputs& inputs) {
  const std::string given = model::lower_case(protocol);
  const bool has_tls = inputs.needs_tls || given.find("ssl") != std::string::npos;
  const bool has_sasl = inputs.needs_sasl || given.find("sasl") != std::string::npos;
  protocol = std::string(has_sasl ? "SASL_" : "") + (has_tls ? "SSL" : "PLAINTEXT");
}

// Some values are checked only when a client is made. These know no broker, so they connect to none.
void try_librdkafka(const collect::Options& cluster) {
  using Use = rdkafka::Admin::Use;
  const rdkafka::Options options{.properties = cluster.properties, .security = cluster.security};
  const rdkafka::Admin for_settings(options, Use::topics);
  if (cluster.source == collect::SourceKind::librdkafka)
    const rdkafka::Admin for_groups(options, Use::groups);
}

}  // namespace

void apply_properties(const Inputs& inputs, Config& config) {
  Given properties = inputs.properties;
  expand_jaas(properties, config);
  if (!config.properties_file.empty()) add_properties_file(properties, config);
  for (const auto& property : properties)
    interpret(property.second, config,
              [&](const Value& value) { add_property(property.first, value, config); });
  if (inputs.needs_tls || inputs.needs_sasl)
    raise_protocol(config.cluster.properties["security.protocol"], inputs);
  try {
    config.cluster.security = rdkafka::security_of(config.cluster.properties, config.cluster.login);
    config.kerberos = rdkafka::kerberos_environment_of(config.cluster.security, config.cluster.login);
    if (!properties.empty()) try_librdkafka(config.cluster);
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
}

}  // namespace tidemark::config
