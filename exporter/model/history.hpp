// All that outlives a cycle, and the one function that changes it.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "model/snapshot.hpp"
#include "model/window.hpp"

namespace tidemark::model {

struct Rules {
  Duration rate_window = std::chrono::minutes(1);
  // How long a size or a setting stands when no later survey confirms it.
  Duration survey_lifetime = std::chrono::seconds(90);
  // The most group/partition pairs that are exported.
  std::size_t max_group_partitions = 1'000'000;
};

template <class Value>
struct Dated {
  Value value{};
  Instant at;
};

// The offsets of a topic's partitions when they were last read, and how their sum has grown.
struct Progress {
  std::vector<std::optional<Offset>> offsets;
  Window growth;
};

struct TopicHistory {
  TopicId id{};
  // Differs for each topic that has borne the name, also where the source gives no id.
  std::uint64_t incarnation = 0;
  std::uint64_t seen_in_cycle = 0;
  Progress ends;
  Dated<std::optional<std::int64_t>> leader_bytes;
  Dated<std::optional<std::int64_t>> disk_bytes;
  Dated<TopicSettings> settings;
};

struct GroupHistory {
  Instant seen_at;
  std::uint64_t seen_in_cycle = 0;
  // By the topic's incarnation.
  std::map<std::uint64_t, Progress> commits;
};

struct History {
  std::string cluster_id;
  std::uint64_t cycle = 0;
  std::uint64_t incarnations = 0;
  std::unordered_map<std::string, TopicHistory> topics;
  std::unordered_map<std::string, GroupHistory> groups;
};

Snapshot advance(History& history, Observation observation, const Rules& rules, Instant now);

}  // namespace tidemark::model
