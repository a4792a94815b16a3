#include "model/standing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/lag.hpp"

namespace tidemark::model {
namespace {

// The lag alert's own default.
constexpr double usual_max_lag = 1000;
// Longer than consumers commonly leave between two commits.
constexpr double longest_sawtooth_seconds = 60;
// That of Kafka Streams, which a busy topic fills with far more than those records.
constexpr double usual_sawtooth_seconds = 30;

Standing judge_by_time(const Lag& lag, double tolerance, bool has_true_floor) {
  if (lag.time && lag.time->least > tolerance + longest_sawtooth_seconds) return Standing::past_tolerance;
  if (lag.time && lag.time->floor > tolerance)
    return has_true_floor ? Standing::past_tolerance : Standing::undecided;
  if (!lag.records) return Standing::unknown;
  if (lag.catch_up_seconds == 0.0) return Standing::ok;
  const bool is_within =
      lag.time && std::isfinite(lag.time->most) && (lag.time->floor || lag.time->most <= tolerance);
  return is_within ? Standing::ok : Standing::undecided;
}

Standing judge(const Lag& lag, const RankedGroup& group, bool has_true_floor = true) {
  const Standing otherwise = lag.records ? Standing::ok : Standing::unknown;
  if (!group.has_tolerance()) {
    const bool is_between_commits =
        lag.time && lag.time->most <= usual_sawtooth_seconds && !group.is_deserted();
    const bool is_behind = (lag.records > usual_max_lag && !is_between_commits) ||
                           (lag.time && lag.time->least > longest_sawtooth_seconds);
    return is_behind ? Standing::behind : otherwise;
  }
  const GroupPolicy& policy = *group.policy;
  if (policy.max_lag && lag.records > static_cast<double>(*policy.max_lag)) return Standing::past_tolerance;
  return policy.max_lag_time ? judge_by_time(lag, in_seconds(*policy.max_lag_time), has_true_floor)
                             : otherwise;
}

// A floor is true only if its window has held a commit, or none is to be expected.
bool has_true_floor(const RankedGroup& group, const Subscription& subscription) {
  const double watched = in_seconds(group.snapshot->watched_for);
  return watched >= longest_sawtooth_seconds || subscription.stalled_seconds < watched || group.is_deserted();
}

bool has_records(const Partition& partition) {
  return partition.high_watermark > partition.log_start.value_or(0);
}

std::size_t count_uncounted(const Snapshot& snapshot, const Subscription& subscription) {
  auto count = std::ranges::count_if(
      snapshot.layout.partitions_of(snapshot.layout.topics[subscription.topic]), has_records);
  for (const Commit& commit : snapshot.commits_of(subscription)) {
    const Partition& partition = snapshot.layout.partitions[commit.partition];
    if (has_records(partition) && !is_past_the_end(commit.offset, partition)) --count;
  }
  return static_cast<std::size_t>(count);
}

Lag lag_on_topic(const RankedGroup& group, const Subscription& subscription) {
  Lag lag{.time = subscription.time_lag,
          .consumed_per_second = subscription.consumed_per_second,
          .produced_per_second = subscription.produced_per_second,
          .catch_up_seconds = catch_up_seconds(*group.snapshot, subscription),
          .uncounted_partitions = count_uncounted(*group.snapshot, subscription)};
  if (const auto records = backlog(*group.snapshot, subscription))
    lag.records = static_cast<double>(*records);
  if (lag.time && !lag.records) lag.time->most = std::numeric_limits<double>::infinity();
  if (subscription.commit_count > 0) lag.standing = judge(lag, group, has_true_floor(group, subscription));
  if (lag.uncounted_partitions > 0) lag.standing = std::min(lag.standing, Standing::undecided);
  return lag;
}

Lag share_lag_on_topic(const RankedGroup& group, const ShareBacklog& told) {
  const Layout& layout = group.snapshot->layout;
  auto uncounted = std::ranges::count_if(layout.partitions_of(*told.topic), has_records);
  for (const ShareLag& one : told.lags) {
    if (has_records(layout.partitions[one.partition])) --uncounted;
  }
  Lag lag{.records = told.records, .uncounted_partitions = static_cast<std::size_t>(uncounted)};
  if (told.records == 0) lag.catch_up_seconds = 0;
  lag.standing = std::min(judge(lag, group), uncounted > 0 ? Standing::undecided : Standing::ok);
  return lag;
}

Lag over_both(const Lag& one, const Lag& other) {
  if (one.standing == Standing::no_commits) return other;
  if (other.standing == Standing::no_commits) return one;
  const auto sum = [&](std::optional<double> Lag::* field) {
    return one.*field && other.*field ? std::optional(*(one.*field) + *(other.*field)) : std::nullopt;
  };
  Lag both{std::min(one.standing, other.standing), sum(&Lag::records), std::nullopt,
           sum(&Lag::consumed_per_second), sum(&Lag::produced_per_second)};
  both.uncounted_partitions = one.uncounted_partitions + other.uncounted_partitions;
  if (one.catch_up_seconds && other.catch_up_seconds)
    both.catch_up_seconds = std::max(one.catch_up_seconds, other.catch_up_seconds);
  if (!one.time && !other.time) return both;
  const TimeLag unbounded{.most = std::numeric_limits<double>::infinity()};
  const TimeLag first = one.time.value_or(unbounded);
  const TimeLag second = other.time.value_or(unbounded);
  both.time = {std::max(first.least, second.least), std::max(first.most, second.most)};
  return both;
}

Lag lag_of_group(const RankedGroup& group) {
  const GroupFacts& facts = *group.facts;
  if (!facts.has_commits) return {.standing = Standing::unknown};
  Lag lag;
  for (const ShareBacklog& told : share_backlogs(group.snapshot->layout, facts))
    lag = over_both(lag, share_lag_on_topic(group, told));
  for (const Subscription& subscription : group.subscriptions)
    lag = over_both(lag, lag_on_topic(group, subscription));
  return lag;
}

// Whether a group between two commits is undecided or ok changes by the second, and must not move it about.
auto severity(const Lag& lag) {
  return std::tuple(lag.standing == Standing::undecided ? Standing::ok : lag.standing,
                    -(lag.time ? lag.time->least : 0), -lag.records.value_or(0));
}

}  // namespace

bool RankedGroup::is_deserted() const {
  if (!facts->membership || facts->membership->members > 0) return false;
  const auto has_moved = [](const Subscription& one) { return one.consumed_per_second > 0.0; };
  const auto has_stalled = [](const Subscription& one) {
    return one.stalled_seconds >= longest_sawtooth_seconds;
  };
  return facts->has_had_members || std::ranges::none_of(subscriptions, has_moved) ||
         std::ranges::any_of(subscriptions, has_stalled);
}

std::string_view name(Standing standing) {
  return std::to_array<std::string_view>(
             {"past_tolerance", "behind", "unknown", "undecided", "ok", "no_commits"})
      .at(static_cast<std::size_t>(standing));
}

std::vector<RankedGroup> rank_groups(std::span<const std::shared_ptr<const Snapshot>> snapshots) {
  std::vector<RankedGroup> groups;
  for (const auto& snapshot : snapshots) {
    for (Index i = 0; i < snapshot->groups.size(); ++i) {
      const GroupFacts& facts = snapshot->groups[i];
      RankedGroup& group = groups.emplace_back(
          RankedGroup{snapshot.get(), &facts, snapshot->policies.of_group(facts.name),
                      std::ranges::equal_range(snapshot->subscriptions, i, {}, &Subscription::group)});
      group.lag = lag_of_group(group);
    }
  }
  std::ranges::sort(groups, {}, [](const RankedGroup& group) {
    return std::tuple(group.is_silenced(), severity(group.lag), std::string_view(group.facts->name),
                      std::string_view(group.snapshot->cluster));
  });
  return groups;
}

std::vector<RankedTopic> rank_topics(const RankedGroup& group) {
  std::vector<RankedTopic> topics;
  topics.reserve(group.subscriptions.size());
  for (const Subscription& one : group.subscriptions)
    topics.push_back({&one, &group.snapshot->layout.topics[one.topic], lag_on_topic(group, one)});
  std::ranges::sort(topics, {}, [](const RankedTopic& one) {
    return std::pair(severity(one.lag), one.subscription->topic);
  });
  return topics;
}

std::vector<PartitionStanding> rank_partitions(const RankedGroup& group, const Subscription& subscription) {
  const Snapshot& snapshot = *group.snapshot;
  const Topic& topic = snapshot.layout.topics[subscription.topic];
  std::vector<PartitionStanding> partitions;
  partitions.reserve(topic.partition_count);
  for (Index number = 0; number < topic.partition_count; ++number) {
    partitions.push_back(
        {.topic = &topic,
         .number = number,
         .high_watermark = snapshot.layout.partitions[topic.first_partition + number].high_watermark});
  }
  for (Index i = subscription.first_commit; i < subscription.first_commit + subscription.commit_count; ++i) {
    const Commit& commit = snapshot.commits[i];
    PartitionStanding& one = partitions[commit.partition - topic.first_partition];
    one.committed = commit.offset;
    one.records = lag(commit.offset, snapshot.layout.partitions[commit.partition]);
    one.stalled_seconds = snapshot.stalled_seconds[i];
    if (!snapshot.lag_seconds.empty()) one.seconds = snapshot.lag_seconds[i];
  }
  if (const auto& membership = group.facts->membership; membership && membership->assignment) {
    const auto& [members, owners, idle_members] = *membership->assignment;
    for (auto next = std::ranges::lower_bound(owners, topic.first_partition, {}, &Ownership::partition);
         next != owners.end() && next->partition < topic.first_partition + topic.partition_count; ++next)
      partitions[next->partition - topic.first_partition].owner = &members[next->member];
  }
  std::ranges::sort(partitions, {}, [](const PartitionStanding& one) {
    return std::pair(-one.records.value_or(-1), one.number);
  });
  return partitions;
}

}  // namespace tidemark::model
