#include "config/load.hpp"

#include <fmt/format.h>

#include <utility>

#include "config/acls.hpp"
#include "config/connection.hpp"
#include "config/declarations.hpp"
#include "config/file.hpp"
#include "config/values.hpp"
#include "config/web_file.hpp"

namespace tidemark::config {
namespace {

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

void choose_families(Config& config, bool watches_a_cluster) {
  config.families = metrics::Selection([&](const metrics::Definition& family) {
    const bool is_asked_for =
        config.extra_families.is_found_in(family.name) || config.family_filter.include.is_set();
    // Without a cluster, the lag alert has nothing but the clients' partitions to go on.
    if (watches_a_cluster && !config.has_partition_families && family.has_label("partition") &&
        !config.extra_families.is_found_in(family.name))
      return false;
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

void add_defaults(Inputs& inputs) {
  for (const Setting& setting : settings()) {
    if (setting.default_value.empty()) continue;
    inputs.settings.try_emplace(setting.name, std::vector<Input>{{{std::string(setting.default_value)}}});
  }
}

// What `inputs` has wins.
void fill_in(Inputs& inputs, Inputs weaker) {
  inputs.settings.merge(weaker.settings);
  inputs.properties.merge(weaker.properties);
  for (const auto& [list, entries] :
       {std::pair{"groups", &Inputs::groups}, {"topics", &Inputs::topics}, {"acls", &Inputs::acls}}) {
    if (!inputs.lists.contains(list)) inputs.*entries = std::move(weaker.*entries);
  }
  inputs.lists.merge(weaker.lists);
}

// One cluster's credentials must never be sent to another.
void refuse_shared_connection(const Inputs& top) {
  const auto refuse = [](const std::string& origin) {
    throw Error(origin + ": with [[clusters]], each entry has its own servers, name and credentials");
  };
  for (const Setting& setting : settings()) {
    const auto given = top.settings.find(setting.name);
    if (setting.is_for_connecting() && given != top.settings.end() && !given->second.empty())
      refuse(given->second.front().origin);
  }
  if (!top.properties.empty()) refuse(top.properties.begin()->second.origin);
  if (top.needs_tls || top.needs_sasl) refuse(top.needs_tls ? "--tls.enabled" : "--sasl.enabled");
}

Config interpret_all(const Inputs& inputs) {
  Config config;
  config.notices = inputs.notices;
  for (const Setting& setting : settings()) {
    const auto given = inputs.settings.find(setting.name);
    if (given == inputs.settings.end()) continue;
    for (const Input& input : given->second)
      interpret(input, config, [&](const Value& value) { setting.apply(config, value); });
  }
  // Otherwise they are held against the filters of each entry that takes them.
  if (inputs.clusters.empty()) {
    declare_groups(inputs.groups, config);
    declare_topics(inputs.topics, config);
  }
  config.cluster.policies.rights = declare_rights(inputs.acls);
  apply_properties(inputs, config);
  return config;
}

void add_cluster(const Inputs& entry, Config& config) {
  const auto refuse = [&](std::string_view reason) {
    throw Error(fmt::format("{}: {}", entry.origin, reason));
  };
  Config own;
  try {
    own = interpret_all(entry);
  } catch (const Error& error) {
    throw Error(fmt::format("{} (for the entry at {})", error.what(),
                            entry.origin.substr(0, entry.origin.rfind(": "))));
  }
  own.cluster.entry = own.cluster.name.value_or("");
  if (own.cluster.entry.empty()) refuse("an entry needs a name");
  if (own.cluster.bootstrap.empty()) refuse("an entry needs a server");
  if (std::ranges::count(config.clusters, own.cluster.entry, &collect::Options::entry) > 0)
    refuse(fmt::format("{:?} is the name of another entry too", own.cluster.entry));
  if (own.cluster.security.sasl && own.cluster.security.sasl->mechanism == "GSSAPI") {
    const auto uses_kerberos = [](const collect::Options& other) {
      return other.security.sasl && other.security.sasl->mechanism == "GSSAPI";
    };
    // A process has one cache of tickets, for one principal.
    const auto first = std::ranges::find_if(config.clusters, uses_kerberos);
    const auto principal = [](rdkafka::Properties properties) {
      return properties["sasl.kerberos.principal"];
    };
    if (first != config.clusters.end() && (own.kerberos != config.kerberos ||
                                           principal(first->properties) != principal(own.cluster.properties)))
      refuse("the clusters that use Kerberos must share one principal and one kerberos_config");
    config.kerberos = own.kerberos;
  }
  choose_families(own, true);
  config.clusters.push_back(std::move(own.cluster));
  config.watched_files.merge(own.watched_files);
  for (std::string& notice : own.notices) {
    if (std::ranges::count(config.notices, notice) == 0) config.notices.push_back(std::move(notice));
  }
}

}  // namespace

Inputs gather(const CommandLine& command_line) {
  Inputs flags = command_line.inputs;
  translate(command_line.inherited, flags);
  Inputs file = command_line.config_file.empty() ? Inputs{} : read_file(command_line.config_file);
  const std::vector<Inputs> entries = std::exchange(file.clusters, {});
  Inputs inputs = flags;
  fill_in(inputs, file);
  if (!entries.empty()) refuse_shared_connection(inputs);
  add_defaults(inputs);
  for (const Inputs& entry : entries) {
    Inputs& cluster = inputs.clusters.emplace_back(flags);
    cluster.origin = entry.origin;
    fill_in(cluster, entry);
    fill_in(cluster, file);
    add_defaults(cluster);
  }
  return inputs;
}

Config build(const Inputs& inputs) {
  Config config = interpret_all(inputs);
  collect::Options& cluster = config.cluster;
  for (const Inputs& entry : inputs.clusters) add_cluster(entry, config);
  if (cluster.bootstrap.empty() && config.clusters.empty() && !config.clients.enabled()) {
    cluster.bootstrap = parse_servers(default_server);
    config.notices.push_back(fmt::format("kafka.server is not set, so it is {}", default_server));
  }
  choose_families(config, !cluster.bootstrap.empty() || !config.clusters.empty());
  if (!cluster.bootstrap.empty()) {
    config.clusters.push_back(cluster);
  } else if (!config.clusters.empty()) {
    cluster.name.reset();
  } else if (cluster.probe.enabled) {
    throw Error("probe.enabled: it needs a kafka.server");
  }
  secure_the_web(inputs.web_tls, config);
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
  keep("whether there is a cluster", [](const Config& config) { return config.clusters.empty(); });
  keep("without a kafka.server, whether there is a kafka.name",
       [](const Config& config) { return config.follows_clients_clusters(); });
  keep("kafka.kerberos_config, or where Kerberos tickets come from,",
       [](const Config& config) { return config.kerberos; });
}

}  // namespace tidemark::config
