// The part of a scrape that is made anew each time: the clients, and the exporter itself.
#pragma once

#include <optional>
#include <string>

#include "metrics/catalogue.hpp"
#include "metrics/style.hpp"
#include "model/health.hpp"
#include "model/policy.hpp"
#include "model/totals.hpp"

namespace tidemark::metrics {

struct ProcessUsage {
  double cpu_seconds = 0;
  double start_time_seconds = 0;
  std::optional<double> resident_bytes;
  std::optional<double> virtual_bytes;
  std::optional<double> open_fds;
  std::optional<double> max_fds;
};

struct LiveFacts {
  std::string version;
  std::string librdkafka_version;
  bool config_loaded = false;
  ProcessUsage process;
  // With none, the clients also supply lag and the consumed rate.
  std::vector<model::Health> clusters;
  model::Totals clients;
  // The cluster label of every client series. None leaves each with the id that its client reported.
  std::optional<std::string> clients_cluster;
  // By listener and limit.
  std::map<std::pair<std::string, std::string_view>, std::uint64_t> refusals;
};

std::string write_live(const LiveFacts& facts, const Selection& selection, const model::Policies& policies,
                       const Style& style);

}  // namespace tidemark::metrics
