#include "app/check.hpp"

#include <fmt/core.h>

#include "app/checklist.hpp"
#include "app/command.hpp"
#include "app/process_usage.hpp"
#include "config/load.hpp"
#include "http/server.hpp"
#include "metrics/snapshot_part.hpp"
#include "model/text.hpp"

namespace tidemark::app {
namespace {

// Rates need two cycles.
constexpr auto between_cycles = std::chrono::milliseconds(200);

std::size_t count_series(const config::Config& config, const metrics::LiveFacts& live,
                         const metrics::Snapshots& snapshots) {
  std::size_t count = 0;
  char previous = '\n';
  const auto count_in = [&](std::string_view text) {
    for (const char letter : text) count += std::exchange(previous, letter) == '\n' && letter != '#' ? 1 : 0;
  };
  count_in(write_live(live, config.families, config.cluster.policies, config.style));
  write_snapshots(snapshots, config.families, config.style, count_in);
  return count;
}

void check_listener(std::string_view setting, const model::Address& address, Checklist& list) try {
  http::Server().listen({.host = address.host, .port = address.port});
  Checklist::pass("listener", fmt::format("{} {} is free", setting, to_string(address)));
} catch (const std::runtime_error& error) {
  const std::string problem = fmt::format("{} {}: {}", setting, to_string(address), error.what());
  if (error.what() == std::generic_category().message(EADDRINUSE))
    return Checklist::note("listener", problem + "; unless that is the exporter, choose another");
  list.fail("listener", problem + "; choose an address of this machine");
}

void check_filters(const model::Snapshot& snapshot) {
  const std::string kept =
      fmt::format("topics kept: {} of {}; groups kept: {}", snapshot.layout.topics.size(),
                  snapshot.layout.visible_topics, snapshot.groups.size());
  if (snapshot.layout.topics.empty() && snapshot.layout.visible_topics > 0)
    return Checklist::note("filters", kept + "; see topic.filter and topic.exclude");
  Checklist::pass("filters", kept);
}

// Null if the cluster cannot be reached.
std::shared_ptr<const model::Snapshot> check_cluster(collect::Options cluster, metrics::LiveFacts& live,
                                                     Checklist& list) {
  if (!cluster.entry.empty()) fmt::print("\nOn {}:\n", model::named("cluster", cluster.entry));
  if (!check_connections(cluster, list)) return nullptr;
  // So that the floors are counted, which the daemon has only after a while.
  cluster.floor_window = model::Duration{};
  collect::Sampler sampler(cluster);
  auto snapshot = sampler.sample(between_cycles, between_cycles);
  check_rights(cluster, sampler, list);
  if (snapshot) check_filters(*snapshot);
  if (snapshot) check_declared(cluster, *snapshot, list);
  live.clusters.push_back(sampler.health());
  return snapshot;
}

}  // namespace

int check(const config::CommandLine& command_line) {
  Checklist list;
  config::Config config;
  try {
    config = config::load(command_line);
    begin_command("check", config);
  } catch (const config::Error& error) {
    list.fail("configuration", error.what());
    return exit_bad_configuration;
  }
  Checklist::pass("configuration",
                  command_line.config_file.empty() ? "from flags" : command_line.config_file.string());
  check_listener("web.listen_address", config.web.listen_address, list);
  if (const auto& address = config.clients.listen_address)
    check_listener("clients.listen_address", *address, list);

  metrics::LiveFacts live{.process = process_usage({})};
  for (const std::string_view limit : http::limit_names) live.refusals[{"web", limit}] = 0;
  metrics::Snapshots snapshots;
  for (const collect::Options& cluster : config.clusters) {
    if (auto snapshot = check_cluster(cluster, live, list)) snapshots.push_back(std::move(snapshot));
  }
  fmt::print("\n{}\n",
             list.failures() == 0 ? "All is well." : fmt::format("{} of these failed.", list.failures()));
  if (snapshots.size() < config.clusters.size()) {
    fmt::print("Rights, declared state and the number of series need a connection.\n");
    return EXIT_FAILURE;
  }
  const bool has_clients =
      config.clients.enabled() || std::ranges::any_of(config.clusters, &collect::Options::probes);
  fmt::print("Expect about {} series{}{}.\n",
             model::spell_count(static_cast<double>(count_series(config, live, snapshots))),
             list.failures() > 0 ? " as things stand" : "",
             has_clients ? ", and those of clients and the probe" : "");
  return list.failures() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace tidemark::app
