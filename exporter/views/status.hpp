// What the page, the JSON and the terminal show, and the part of it that is asked for.
#pragma once

#include <set>

#include "model/health.hpp"
#include "model/standing.hpp"
#include "model/totals.hpp"

namespace tidemark::views {

struct Status {
  model::Instant now;
  std::vector<model::Health> clusters;
  // A cluster that cannot be reached has none.
  std::vector<std::shared_ptr<const model::Snapshot>> snapshots;
  model::Totals clients;
  bool takes_reports = false;
  bool is_config_loaded = true;
  std::set<std::string_view> families_off;
  std::string version;
  std::string metrics_path;

  // Null if it has none.
  [[nodiscard]] const model::Snapshot* snapshot_of(const model::Health& cluster) const;
};

struct Query {
  // A part of a name, in any letter case.
  std::string search;
  // A whole name, as it is or as its label has it.
  std::optional<std::string> group;
  std::optional<std::string> cluster;

  [[nodiscard]] bool finds(std::string_view name) const;
};

// The worst first.
std::vector<model::RankedGroup> select_groups(const Status& status, const Query& query);

// Why collection from the cluster is not whole, each reason once. Empty if it is.
std::vector<std::string> problems_of(const Status& status, const model::Health& cluster);

}  // namespace tidemark::views
