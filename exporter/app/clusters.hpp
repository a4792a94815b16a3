// The clusters that are being watched. Each has threads and connections of its own.
#pragma once

#include <list>
#include <mutex>

#include "collect/cluster.hpp"
#include "config/config.hpp"
#include "metrics/scraper.hpp"

namespace tidemark::app {

class Clusters {
 public:
  // An entry of [[clusters]] that keeps its name keeps its history. For one thread.
  void reconfigure(const config::Config& config);

  // Adds their health to `live`, and gives its clients their clusters' names and the probes for company.
  metrics::Snapshots read(const config::Config& config, metrics::LiveFacts& live) const;

 private:
  struct Watched {
    Watched(std::string entry_name, const collect::Options& options)
        : entry(std::move(entry_name)), cluster(options) {}

    std::string entry;
    collect::Cluster cluster;
  };

  // Never held while a cluster stops, which can take a while.
  mutable std::mutex mutex_;
  std::list<Watched> watched_;
};

}  // namespace tidemark::app
