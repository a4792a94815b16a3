#include "app/clusters.hpp"

#include <algorithm>

namespace tidemark::app {

void Clusters::reconfigure(const config::Config& config) {
  std::list<Watched> removed;
  for (auto next = watched_.begin(); next != watched_.end();) {
    const auto watched = next++;
    if (std::ranges::count(config.clusters, watched->entry, &collect::Options::entry) > 0) continue;
    const std::scoped_lock lock(mutex_);
    removed.splice(removed.end(), watched_, watched);
  }
  for (const collect::Options& options : config.clusters) {
    const auto watched = std::ranges::find(watched_, options.entry, &Watched::entry);
    if (watched != watched_.end()) {
      watched->cluster.reconfigure(options);
      continue;
    }
    const std::scoped_lock lock(mutex_);
    watched_.emplace_back(options.entry, options);
  }
}

metrics::Snapshots Clusters::read(const config::Config& config, metrics::LiveFacts& live) const {
  metrics::Snapshots snapshots;
  {
    const std::scoped_lock lock(mutex_);
    for (const Watched& watched : watched_) {
      if (auto snapshot = watched.cluster.snapshot()) snapshots.push_back(std::move(snapshot));
      live.clusters.push_back(watched.cluster.health());
    }
  }
  const auto name_of = [&](const std::string& id) {
    if (live.clusters.size() == 1) return live.clusters.front().cluster;
    const auto found = std::ranges::find(live.clusters, id, &model::Health::cluster_id);
    return !id.empty() && found != live.clusters.end() ? found->cluster : id;
  };
  if (live.clusters.empty()) {
    live.clients_cluster = config.cluster.name;
    return snapshots;
  }
  model::Totals named;
  add_clients(named, live.clients, name_of);
  for (const model::Health& health : live.clusters) {
    if (health.probe)
      add_clients(named, health.probe->clients, [&](const std::string&) { return health.cluster; });
  }
  live.clients = std::move(named);
  return snapshots;
}

}  // namespace tidemark::app
