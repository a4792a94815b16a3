// How collection from one cluster is going.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "model/failure.hpp"
#include "model/probe.hpp"
#include "model/shard.hpp"

namespace tidemark::model {

enum class Collector : std::uint8_t {
  metadata,
  groups,
  commits,
  offsets,
  share_lag,
  time_lag,
  sizes,
  settings,
  declared_topics,
  acls,
  probe,
};

constexpr std::string_view name(Collector collector) {
  constexpr auto names =
      std::to_array<std::string_view>({"metadata", "groups", "commits", "offsets", "share_lag", "time_lag",
                                       "sizes", "settings", "declared_topics", "acls", "probe"});
  return names.at(static_cast<std::size_t>(collector));
}

struct CollectorHealth {
  bool success = false;
  // None when it could not run.
  std::optional<Duration> duration;
  std::optional<std::chrono::system_clock::time_point> last_success;
  // The first few of its last round, each once.
  std::vector<Failure> failures;
};

struct Health {
  // The `kafka_cluster` label; empty for none.
  std::string cluster;
  bool up = false;
  std::map<BrokerId, bool> brokers;
  std::optional<std::size_t> visible_topics;
  std::optional<std::size_t> visible_groups;
  std::map<Collector, CollectorHealth> collectors;
  std::uint64_t look_ups = 0;
  // By API, and by API and error.
  std::map<std::string_view, std::uint64_t> requests;
  std::map<std::pair<std::string_view, std::string>, std::uint64_t> errors;
  // Null while the probe is off.
  std::shared_ptr<const ProbeFacts> probe;
  // Empty until the first contact.
  std::string cluster_id;
  std::optional<Duration> interval;
  Shard shard;
};

}  // namespace tidemark::model
