#include "config/load.hpp"

#include <fmt/core.h>

#include "config/acls.hpp"
#include "config/connection.hpp"
#include "config/declarations.hpp"
#include "config/file.hpp"
#include "config/values.hpp"
#include "config/web_file.hpp"

namespace tidemark::config {
namespace {

// What the floor needs in order to meet the bottom of each partition's sawtooth.
constexpr int cycles_in_floor_window = 120;
constexpr model::Duration shortest_default_floor_window = std::chrono::minutes(10);

void secure_the_web(std::optional<auth::TlsServerOptions> tls, Config& config) {
  if (!config.web.config_file.empty()) {
    if (tls) throw Error("--server.tls.enabled: give it or web.config.file, not both");
    config.watched_files.insert(config.web.config_file);
    tls = read_web_file(config.web);
  }
  if (!tls) return;
  config.web.verifies_clients = tls->requires_certificate && tls->verifies_certificate;
  for (const auth::Pem* pem : {&tls->certificate, &tls->key, &tls->client_authorities}) {
    if (!pem->path.empty()) config.watched_files.insert(pem->path);
  }
  try {
    config.web.tls = std::make_shared<const auth::TlsServer>(*tls);
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
}

void choose_families(Config& config) {
  config.families = metrics::Selection([&](const metrics::Definition& family) {
    const bool is_asked_for =
        config.extra_families.is_found_in(family.name) || config.family_filter.include.is_set();
    return (family.is_on_by_default || is_asked_for) && config.family_filter(family.name);
  });
  model::Needs& needs = config.cluster.needs = config.families.needs();
  if (config.style.owned_partitions_only && needs.has(model::Need::commits))
    needs = needs | model::Need::members;
  const auto has_settings = [](const auto& entry) { return !entry.second.config.empty(); };
  if (needs.has(model::Need::declared_topics) &&
      std::ranges::any_of(config.cluster.policies.topics, has_settings))
    needs = needs | model::Need::settings;
}

void check_clients(const ClientOptions& clients) {
  const auto& address = clients.listen_address;
  if (address && !is_loopback(*address) && clients.token.empty()) {
    throw Error(fmt::format(
        "clients.listen_address {} is open to other machines; set clients.token, or listen on 127.0.0.1",
        to_string(*address)));
  }
}

}  // namespace

Inputs gather(const CommandLine& command_line) {
  Inputs inputs = command_line.inputs;
  translate(command_line.inherited, inputs);
  if (!command_line.config_file.empty()) {
    Inputs from_file = read_file(command_line.config_file);
    inputs.settings.merge(from_file.settings);
    inputs.properties.merge(from_file.properties);
    inputs.groups = std::move(from_file.groups);
    inputs.topics = std::move(from_file.topics);
    inputs.acls = std::move(from_file.acls);
  }
  for (const Setting& setting : settings()) {
    if (setting.default_value.empty()) continue;
    inputs.settings.try_emplace(setting.name, std::vector<Input>{{{std::string(setting.default_value)}}});
  }
  return inputs;
}

Config build(Inputs inputs) {
  Config config;
  config.notices = std::move(inputs.notices);
  for (const Setting& setting : settings()) {
    for (const Input& input : inputs.settings[setting.name])
      interpret(input, config, [&](const Value& value) { setting.apply(config, value); });
  }
  collect::Options& cluster = config.cluster;
  cluster.time_lag.floor_window = config.floor_window.value_or(
      std::max(shortest_default_floor_window, cycles_in_floor_window * cluster.interval));
  declare_groups(inputs.groups, config);
  declare_topics(inputs.topics, config);
  cluster.policies.rights = declare_rights(inputs.acls);
  apply_properties(inputs, config);
  if (cluster.bootstrap.empty() && !config.clients.enabled()) {
    cluster.bootstrap = parse_servers(default_server);
    config.notices.push_back(fmt::format("kafka.server is not set, so it is {}", default_server));
  }
  if (cluster.probe.enabled && cluster.bootstrap.empty())
    throw Error("probe.enabled: it needs a kafka.server");
  secure_the_web(std::move(inputs.web_tls), config);
  choose_families(config);
  check_clients(config.clients);
  return config;
}

void check_reloadable(const Config& running, const Config& next) {
  const auto keep = [&](std::string_view what, auto of) {
    if (of(running) != of(next)) throw Error(fmt::format("{} can change only with a restart", what));
  };
  // A file that was cut short must not open the listener.
  if ((running.web.tls && !next.web.tls) || (running.web.verifies_clients && !next.web.verifies_clients) ||
      (!running.web.users.empty() && next.web.users.empty()))
    throw Error(
        "the web listener's TLS, client certificates and passwords can be switched off only with a restart");
  keep("web.listen_address", [](const Config& config) { return config.web.listen_address; });
  keep("web.telemetry_path", [](const Config& config) { return config.web.telemetry_path; });
  keep("clients.listen_address", [](const Config& config) { return config.clients.listen_address; });
  keep("whether there is a client side", [](const Config& config) { return config.clients.enabled(); });
  keep("whether there is a kafka.server",
       [](const Config& config) { return config.cluster.bootstrap.empty(); });
  keep("without a kafka.server, whether there is a kafka.name",
       [](const Config& config) { return config.follows_clients_clusters(); });
  keep("kafka.kerberos_config, or where Kerberos tickets come from,",
       [](const Config& config) { return config.kerberos; });
}

}  // namespace tidemark::config
