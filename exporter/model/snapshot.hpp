// What a scrape shows of one cluster: sorted flat vectors, with no string or map per partition.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/observation.hpp"
#include "model/policy.hpp"
#include "model/shard.hpp"

namespace tidemark::model {

struct TopicFacts {
  std::optional<double> messages_per_second;
  TopicSize size;
  TopicSettings settings;
  // How many offsets after a commit may be transaction markers.
  Offset marker_allowance = 0;
};

inline constexpr auto recent_span = std::chrono::minutes(10);

struct GroupFacts {
  std::string name;
  GroupType type{};
  std::optional<BrokerId> coordinator;
  std::optional<Membership> membership;
  std::optional<std::uint64_t> rebalances;
  std::optional<std::uint64_t> rewinds;
  // Sorted by partition, each once.
  std::vector<ShareLag> share_lags;
  // Its series are counted and not written.
  bool over_limit = false;
  // For a group that is declared by name.
  std::optional<bool> is_missing;
  // Cycles within `recent_span` that saw a rebalance.
  std::uint32_t recent_rebalances = 0;
  // False if its commits, or a share group's lags, could not be read or were not asked for.
  bool has_commits = false;
  // In any cycle so far.
  bool has_had_members = false;
};

// In seconds, over the partitions whose commit and offsets are known.
struct TimeLag {
  double least = 0;
  // Infinite where nothing bounds it.
  double most = 0;
  std::optional<double> floor;
  std::optional<double> retention_margin;
};

// A group and a topic on which it has a commit or owns a partition.
struct Subscription {
  Index group = 0;
  Index topic = 0;
  Index first_commit = 0;
  Index commit_count = 0;
  std::optional<double> consumed_per_second;
  // On the partitions that have a commit.
  std::optional<double> produced_per_second;
  std::optional<double> stalled_seconds;
  std::optional<Offset> lost_records;
  std::optional<TimeLag> time_lag;
};

struct TopicDrift {
  std::string topic;
  std::string setting;
  bool differs = false;
};

struct Snapshot {
  // The `kafka_cluster` label; empty for none.
  std::string cluster;
  Layout layout;
  // Beside layout.topics.
  std::vector<TopicFacts> topics;
  std::vector<GroupFacts> groups;
  std::vector<Subscription> subscriptions;
  std::vector<Commit> commits;
  // Beside commits, or empty if no family needs them.
  std::vector<std::optional<double>> lag_seconds;
  std::vector<TopicDrift> topic_drift;
  std::shared_ptr<const RightsSurvey> rights;
  std::size_t groups_left_out = 0;
  // Those that it was made under.
  Policies policies;
  Shard shard;
  // Beside commits: how long each has not moved while it had a backlog, in seconds.
  std::vector<float> stalled_seconds;
  // When the commits were read, and how long after the first cycle's.
  Instant taken_at;
  Duration watched_for{};

  [[nodiscard]] std::span<const Commit> commits_of(const Subscription& subscription) const {
    return std::span(commits).subspan(subscription.first_commit, subscription.commit_count);
  }
};

}  // namespace tidemark::model
