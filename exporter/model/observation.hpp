// What one cycle was told. Whatever it was not told is an empty optional.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/layout.hpp"

namespace tidemark::model {

// Decides which request describes a group. Brokers before Kafka 3.8 do not say, and have classic ones only.
enum class GroupType : std::uint8_t { classic, consumer, streams, share, other };

struct Commit {
  Index partition = 0;
  Offset offset = 0;
};

struct Group {
  std::string name;
  GroupType type = GroupType::classic;
  std::optional<BrokerId> coordinator;
  bool declared = false;
  std::optional<std::size_t> members;
  std::optional<std::vector<Commit>> commits;
};

struct TopicSize {
  std::optional<std::int64_t> leader_bytes;
  std::optional<std::int64_t> disk_bytes;
};

// The retention limits are empty when they are unlimited.
struct TopicSettings {
  std::optional<std::chrono::milliseconds> retention;
  std::optional<std::int64_t> retention_bytes;
  std::optional<std::int64_t> min_insync_replicas;
  std::optional<bool> compacted;
};

// One round of a collector that runs apart from the cycle.
template <class Value>
struct Survey {
  struct Entry {
    TopicId id{};
    Value value;
  };
  Instant at;
  std::map<std::string, Entry> topics;
};

struct Observation {
  Layout layout;
  Instant offsets_at;
  // Sorted by name, each once.
  std::vector<Group> groups;
  bool every_group_listed = true;
  Instant commits_at;
  std::shared_ptr<const Survey<TopicSize>> sizes;
  std::shared_ptr<const Survey<TopicSettings>> settings;
};

// What the enabled families depend on. Nothing else is requested.
struct Needs {
  bool groups = false;
  bool members = false;
  bool commits = false;
  bool high_watermarks = false;
  bool log_starts = false;
  bool sizes = false;
  bool settings = false;

  Needs& operator|=(const Needs& other) {
    groups |= other.groups;
    members |= other.members;
    commits |= other.commits;
    high_watermarks |= other.high_watermarks;
    log_starts |= other.log_starts;
    sizes |= other.sizes;
    settings |= other.settings;
    return *this;
  }
};

}  // namespace tidemark::model
