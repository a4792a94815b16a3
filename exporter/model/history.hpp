// All that outlives a cycle, and the one function that changes it.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "model/floor.hpp"
#include "model/rules.hpp"
#include "model/snapshot.hpp"
#include "model/window.hpp"

namespace tidemark::model {

template <class Value>
struct Dated {
  Value value{};
  Instant at;
};

// The end offsets of a topic's partitions when all were last read, and how their sum has grown.
struct Ends {
  std::vector<std::optional<Offset>> offsets;
  Window growth;
};

struct TopicHistory {
  TopicId id{};
  // Differs for each topic that has borne the name, also where the source gives no id.
  std::uint64_t incarnation = 0;
  std::uint64_t seen_in_cycle = 0;
  Ends ends;
  // By partition number, here and below.
  std::vector<std::optional<Offset>> earlier_starts;
  std::vector<LogTimes> times;
  Dated<std::optional<std::int64_t>> leader_bytes;
  Dated<std::optional<std::int64_t>> disk_bytes;
  Dated<TopicSettings> settings;
};

struct CommitHistory {
  std::optional<Offset> committed;
  std::optional<Offset> end;
  std::optional<Instant> stalled_since;
};

struct SubscriptionHistory {
  std::vector<CommitHistory> partitions;
  std::vector<Floor> floors;
  Window consumed;
  Window produced;
  std::uint32_t cycles_without_look_up = 0;
};

struct GroupHistory {
  Instant seen_at;
  std::uint64_t seen_in_cycle = 0;
  std::uint64_t commits_in_cycle = 0;
  // The broker that gave the last commits, and the first cycle in which it has had time to catch up.
  std::optional<BrokerId> coordinator;
  std::uint64_t settled_in_cycle = 0;
  RebalanceCounter rebalances;
  std::vector<Instant> rebalanced_at;
  bool has_had_members = false;
  std::uint64_t rewinds = 0;
  // By the topic's incarnation.
  std::map<std::uint64_t, SubscriptionHistory> subscriptions;
};

struct History {
  std::string cluster_id;
  std::uint64_t cycle = 0;
  Instant began_at;
  std::uint64_t incarnations = 0;
  std::unordered_map<std::string, TopicHistory> topics;
  std::unordered_map<std::string, GroupHistory> groups;
};

// Without `look_ups`, time lag is bounded by what earlier cycles saw.
Snapshot advance(History& history, Observation observation, const Rules& rules, Instant now,
                 const LookUpService* look_ups = nullptr);

}  // namespace tidemark::model
