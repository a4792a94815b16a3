// The families of groups.
#include <cmath>

#include "metrics/declared.hpp"
#include "metrics/family_writers.hpp"
#include "model/lag.hpp"

namespace tidemark::metrics {
namespace {

using model::Commit;
using model::GroupFacts;
using model::Index;
using model::Offset;
using model::Partition;
using model::Snapshot;
using model::Subscription;
using model::TimeLag;
using model::Topic;

using Committed = std::optional<Offset>;

// Each of these turns a function that gives one value, or writes one group, into one that writes a family.

template <class WriteGroup>
Write for_each_group(WriteGroup write) {
  return [write](TextWriter& out, const Snapshot& snapshot) {
    for (const GroupFacts& group : snapshot.groups) {
      out.mute(group.over_limit);
      write(out, snapshot, group);
    }
  };
}

template <class Value>
Write per_group(Value value) {
  return for_each_group([value](TextWriter& out, const Snapshot& snapshot, const GroupFacts& group) {
    const auto number = std::invoke(value, group);
    if (!number) return;
    out.select(snapshot.cluster, {group.name});
    out.sample(number);
  });
}

void select(TextWriter& out, const Snapshot& snapshot, const Subscription& subscription) {
  const model::GroupFacts& group = snapshot.groups[subscription.group];
  out.mute(group.over_limit);
  out.select(snapshot.cluster, {group.name, snapshot.layout.topics[subscription.topic].name});
}

template <class Value>
Write per_subscription(Value value) {
  return [value](TextWriter& out, const Snapshot& snapshot) {
    for (const Subscription& subscription : snapshot.subscriptions) {
      select(out, snapshot, subscription);
      out.sample(value(snapshot, subscription));
    }
  };
}

template <class Value>
Write from_subscription(Value Subscription::* field) {
  return per_subscription([field](const Snapshot&, const Subscription& one) { return one.*field; });
}

template <class Value>
Write from_time_lag(Value value) {
  return per_subscription([value](const Snapshot&, const Subscription& one) -> std::optional<double> {
    if (!one.time_lag) return std::nullopt;
    return std::invoke(value, *one.time_lag);
  });
}

// The partitions that kafka_exporter shows: all of a topic on which the group has a commit. With
// `owned_only`, the same within those that are owned, if the group's members own any. Returns whether there
// are any.
template <class Visit>
bool visit_partitions(const Snapshot& snapshot, const Subscription& subscription, bool owned_only,
                      Visit visit) {
  const auto& membership = snapshot.groups[subscription.group].membership;
  std::span<const model::Ownership> owners;
  if (owned_only && membership && membership->assignment) owners = membership->assignment->owners;
  const auto is_shown = [&](Index partition) {
    return owners.empty() || std::ranges::binary_search(owners, partition, {}, &model::Ownership::partition);
  };
  const auto commits = snapshot.commits_of(subscription);
  if (std::ranges::none_of(commits, is_shown, &Commit::partition)) return false;

  const Topic& topic = snapshot.layout.topics[subscription.topic];
  auto next = commits.begin();
  for (Index number = 0; number < topic.partition_count; ++number) {
    const Index partition = topic.first_partition + number;
    Committed committed;
    if (next != commits.end() && next->partition == partition) committed = (next++)->offset;
    if (is_shown(partition)) visit(number, committed, snapshot.layout.partitions[partition]);
  }
  return true;
}

template <class Value>
Write per_group_partition(Value value, bool owned_only = false) {
  return [=](TextWriter& out, const Snapshot& snapshot) {
    for (const Subscription& subscription : snapshot.subscriptions) {
      select(out, snapshot, subscription);
      visit_partitions(snapshot, subscription, owned_only,
                       [&](Index number, Committed committed, const Partition& partition) {
                         out.sample(value(committed, partition), number);
                       });
    }
  };
}

// A double, since a group can commit any 64-bit number.
template <class Value>
Write sum_over_partitions(Value value, bool owned_only) {
  return per_subscription([=](const Snapshot& snapshot, const Subscription& subscription) {
    std::optional<double> sum = 0;
    const auto add = [&](Index, Committed committed, const Partition& partition) {
      const std::optional<Offset> term = value(committed, partition);
      sum = sum && term ? std::optional(*sum + static_cast<double>(*term)) : std::nullopt;
    };
    return visit_partitions(snapshot, subscription, owned_only, add) ? sum : std::nullopt;
  });
}

Write per_declared_group(Family family) {
  return for_each_group([family](TextWriter& out, const Snapshot& snapshot, const GroupFacts& group) {
    const auto sample = declared_sample(family, snapshot.policies.of_group(group.name));
    if (!sample) return;
    out.select(snapshot.cluster, {group.name});
    for (const auto& [name, value] : sample->labels) out.add_label(name, value);
    out.sample(sample->value);
  });
}

bool is_share(const GroupFacts& group) { return group.type == model::GroupType::share; }

Write member_counts(bool of_share_groups) {
  return per_group([of_share_groups](const GroupFacts& group) {
    return group.membership && is_share(group) == of_share_groups ? std::optional(group.membership->members)
                                                                  : std::nullopt;
  });
}

std::optional<std::size_t> idle_members(const GroupFacts& group) {
  if (!group.membership || !group.membership->assignment) return std::nullopt;
  return group.membership->assignment->idle_members;
}

void write_info(TextWriter& out, const Snapshot& snapshot, const GroupFacts& group) {
  if (!group.membership) return;
  const std::string coordinator = group.coordinator ? std::to_string(number(*group.coordinator)) : "";
  out.select(snapshot.cluster, {group.name, name(group.type), name(group.membership->state), coordinator});
  out.sample(1);
}

void write_owners(TextWriter& out, const Snapshot& snapshot, const GroupFacts& group) {
  if (!group.membership || !group.membership->assignment || is_share(group)) return;
  const model::Assignment& assignment = *group.membership->assignment;
  for (const model::Ownership& owner : assignment.owners) {
    const Topic& topic = snapshot.layout.topic_of(owner.partition);
    const model::Member& member = assignment.members[owner.member];
    out.select(snapshot.cluster,
               {group.name, topic.name, std::to_string(owner.partition - topic.first_partition),
                member.client_id, member.host});
    out.sample(1);
  }
}

void write_share_lags(TextWriter& out, const Snapshot& snapshot, const GroupFacts& group) {
  for (const model::ShareLag& lag : group.share_lags) {
    const Topic& topic = snapshot.layout.topic_of(lag.partition);
    out.select(snapshot.cluster, {group.name, topic.name});
    out.sample(lag.records, lag.partition - topic.first_partition);
  }
}

void write_share_backlogs(TextWriter& out, const Snapshot& snapshot, const GroupFacts& group) {
  for (const auto& [topic, lags, records] : model::share_backlogs(snapshot.layout, group)) {
    if (lags.size() < topic->partition_count) continue;
    out.select(snapshot.cluster, {group.name, topic->name});
    out.sample(records);
  }
}

void write_partition_lag_seconds(TextWriter& out, const Snapshot& snapshot) {
  if (snapshot.lag_seconds.empty()) return;
  for (const Subscription& subscription : snapshot.subscriptions) {
    select(out, snapshot, subscription);
    const Index first_partition = snapshot.layout.topics[subscription.topic].first_partition;
    for (Index i = subscription.first_commit; i < subscription.first_commit + subscription.commit_count; ++i)
      out.sample(snapshot.lag_seconds[i], snapshot.commits[i].partition - first_partition);
  }
}

// In whole milliseconds, as its two terms are.
double uncertainty(const TimeLag& lag) { return std::round((lag.most - lag.least) * 1000) / 1000; }

std::optional<Offset> lag(Committed committed, const Partition& partition) {
  return committed ? model::lag(*committed, partition) : std::nullopt;
}

// These keep kafka_exporter's meanings: -1 for no commit, and no regard for the log start.

std::optional<Offset> plain_lag(Committed committed, const Partition& partition) {
  if (!committed) return -1;
  return partition.high_watermark ? std::optional(*partition.high_watermark - *committed) : std::nullopt;
}

std::optional<Offset> plain_lag_or_zero(Committed committed, const Partition& partition) {
  return committed ? plain_lag(committed, partition) : 0;
}

Offset plain_offset(Committed committed, const Partition& /*partition*/) { return committed.value_or(-1); }

}  // namespace

Writers group_writers(bool owned_partitions_only) {
  using enum Family;
  return {
      {group_members, member_counts(false)},
      {records_consumed_rate, from_subscription(&Subscription::consumed_per_second)},
      {consumer_lag, per_group_partition(metrics::lag)},
      {backlog, per_subscription(model::backlog)},
      {group_offset, per_group_partition(plain_offset, owned_partitions_only)},
      {group_offset_sum, sum_over_partitions(plain_offset, owned_partitions_only)},
      {group_lag, per_group_partition(plain_lag, owned_partitions_only)},
      {group_lag_sum, sum_over_partitions(plain_lag_or_zero, owned_partitions_only)},
      {lag_seconds, from_time_lag(&TimeLag::least)},
      {lag_uncertainty, from_time_lag(uncertainty)},
      {partition_lag_seconds, write_partition_lag_seconds},
      {lag_floor, from_time_lag(&TimeLag::floor)},
      {retention_margin, from_time_lag(&TimeLag::retention_margin)},
      {catch_up, per_subscription(model::catch_up_seconds)},
      {stalled, from_subscription(&Subscription::stalled_seconds)},
      {lost_records, from_subscription(&Subscription::lost_records)},
      {unknown_partitions, per_subscription(model::unknown_partitions)},
      {ambiguous_partitions, per_subscription(model::ambiguous_partitions)},
      {unassigned_partitions, per_subscription(model::unassigned_partitions)},
      {group_info, for_each_group(write_info)},
      {Family::idle_members, per_group(metrics::idle_members)},
      {rebalances, per_group(&GroupFacts::rebalances)},
      {rewinds, per_group(&GroupFacts::rewinds)},
      {partition_owner, for_each_group(write_owners)},
      {share_lag, for_each_group(write_share_lags)},
      {share_backlog, for_each_group(write_share_backlogs)},
      {share_members, member_counts(true)},
      {lag_limit, per_declared_group(lag_limit)},
      {lag_limit_seconds, per_declared_group(lag_limit_seconds)},
      {group_declared_info, per_declared_group(group_declared_info)},
  };
}

}  // namespace tidemark::metrics
