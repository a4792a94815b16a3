// How each group stands, in one word and a few numbers.
#pragma once

#include "model/snapshot.hpp"

namespace tidemark::model {

// From the worst to the best.
enum class Standing : std::uint8_t {
  past_tolerance,
  // It has no tolerance, and more lag on a topic than the time between commits explains.
  behind,
  // Commits or offsets cannot be read.
  unknown,
  // A partition has records and no usable commit; or it may be over its tolerance, or only between two
  // commits.
  undecided,
  ok,
  no_commits,
};

std::string_view name(Standing standing);

// Of a topic, or of all a group's topics.
struct Lag {
  Standing standing = Standing::no_commits;
  std::optional<double> records;
  std::optional<TimeLag> time;
  std::optional<double> consumed_per_second;
  std::optional<double> produced_per_second;
  // Infinite when it is not gaining.
  std::optional<double> catch_up_seconds;
  // Those that are in none of the above, though they have records.
  std::size_t uncounted_partitions = 0;

  [[nodiscard]] bool is_lagging() const { return standing <= Standing::behind; }
};

// It points into a snapshot.
struct RankedGroup {
  const Snapshot* snapshot = nullptr;
  const GroupFacts* facts = nullptr;
  // Null if no entry covers it.
  const GroupPolicy* policy = nullptr;
  std::span<const Subscription> subscriptions;
  Lag lag;

  [[nodiscard]] bool has_tolerance() const {
    return policy != nullptr && (policy->max_lag || policy->max_lag_time);
  }
  // One that never had members and whose commits move assigns its partitions itself, as Flink does.
  [[nodiscard]] bool is_deserted() const;
  [[nodiscard]] bool is_silenced() const { return policy != nullptr && !policy->alert; }
};

struct RankedTopic {
  const Subscription* subscription = nullptr;
  const Topic* topic = nullptr;
  Lag lag;
};

// One partition as a group sees it.
struct PartitionStanding {
  const Topic* topic = nullptr;
  Index number = 0;
  std::optional<Offset> committed;
  std::optional<Offset> high_watermark;
  std::optional<Offset> records;
  std::optional<double> seconds;
  double stalled_seconds = 0;
  const Member* owner = nullptr;
};

// These three give the worst first. Silenced groups come after the others.
std::vector<RankedGroup> rank_groups(std::span<const std::shared_ptr<const Snapshot>> snapshots);
std::vector<RankedTopic> rank_topics(const RankedGroup& group);
std::vector<PartitionStanding> rank_partitions(const RankedGroup& group, const Subscription& subscription);

}  // namespace tidemark::model
