// What one cycle was told. Whatever it was not told is an empty optional.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "model/acl.hpp"
#include "model/membership.hpp"

namespace tidemark::model {

struct Commit {
  Index partition = 0;
  Offset offset = 0;
};

struct ShareLag {
  Index partition = 0;
  std::int64_t records = 0;
};

struct Group {
  std::string name;
  GroupType type = GroupType::classic;
  std::optional<BrokerId> coordinator;
  bool declared = false;
  std::optional<Membership> membership;
  std::optional<std::vector<Commit>> commits;
  // What a share group has in place of commits.
  std::vector<ShareLag> share_lags;
  // Its coordinator answered for them, with no error on any partition.
  bool has_whole_share_lags = false;
  // For a declared group. None if a listing failed.
  std::optional<bool> is_listed;
  GroupState listed_state = GroupState::unknown;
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
  // Whether the cleanup policy lets the retention limits act.
  bool deletes = false;
  std::optional<bool> tiered;
  // How long a tiered topic's records are sure to stay on the broker. None if a size may end that sooner.
  std::optional<std::chrono::milliseconds> local_retention;
  // The values of the keys that the topic's entry has, if any. None for a key that the broker does not know.
  std::shared_ptr<const std::map<std::string, std::optional<std::string>>> declared;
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
  // The end offsets were read between these two.
  Instant offsets_at;
  Instant offsets_by;
  // False only if the cluster is known to have no transaction coordinator's log.
  bool may_have_transactions = true;
  // Sorted by name, each once.
  std::vector<Group> groups;
  // Left out for their state alone, which may last a cycle. What is known of them is kept.
  std::vector<std::string> resting_groups;
  bool every_group_listed = true;
  bool has_every_commit = true;
  // By the cap on their number. They were not asked about.
  std::size_t groups_left_out = 0;
  // The same instant on both clocks.
  Instant commits_at;
  std::chrono::system_clock::time_point commits_at_wall;
  std::shared_ptr<const Survey<TopicSize>> sizes;
  std::shared_ptr<const Survey<TopicSettings>> settings;
  std::shared_ptr<const RightsSurvey> rights;
  // Declared, and known not to exist.
  std::set<std::string> missing_topics;
};

}  // namespace tidemark::model
