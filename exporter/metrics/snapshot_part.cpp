#include "metrics/snapshot_part.hpp"

#include "metrics/declared.hpp"
#include "model/lag.hpp"

namespace tidemark::metrics {
namespace {

using model::Commit;
using model::Index;
using model::Offset;
using model::Partition;
using model::Snapshot;
using model::Subscription;
using model::Topic;
using model::TopicFacts;

using Committed = std::optional<Offset>;
using Write = std::function<void(TextWriter&, const Snapshot&)>;

// Each of these turns a function that gives one value into one that writes a family.

template <class Value>
Write per_topic(Value value) {
  return [value](TextWriter& out, const Snapshot& snapshot) {
    for (std::size_t i = 0; i < snapshot.topics.size(); ++i) {
      out.select(snapshot.cluster, {snapshot.layout.topics[i].name});
      out.sample(value(snapshot.layout.topics[i], snapshot.topics[i]));
    }
  };
}

template <class Value>
Write per_partition(Value value) {
  return [value](TextWriter& out, const Snapshot& snapshot) {
    for (const Topic& topic : snapshot.layout.topics) {
      out.select(snapshot.cluster, {topic.name});
      Index number = 0;
      for (const Partition& partition : snapshot.layout.partitions_of(topic))
        out.sample(value(partition), number++);
    }
  };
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

// Visits every partition of the topic, with or without a commit.
template <class Value>
Write per_group_partition(Value value) {
  return [value](TextWriter& out, const Snapshot& snapshot) {
    for (const Subscription& subscription : snapshot.subscriptions) {
      select(out, snapshot, subscription);
      const Topic& topic = snapshot.layout.topics[subscription.topic];
      const auto commits = snapshot.commits_of(subscription);
      auto next = commits.begin();
      for (Index number = 0; number < topic.partition_count; ++number) {
        const Index partition = topic.first_partition + number;
        Committed committed;
        if (next != commits.end() && next->partition == partition) committed = (next++)->offset;
        out.sample(value(committed, snapshot.layout.partitions[partition]), number);
      }
    }
  };
}

void write_broker_count(TextWriter& out, const Snapshot& snapshot) {
  out.select(snapshot.cluster, {});
  out.sample(snapshot.layout.brokers.size());
}

void write_brokers(TextWriter& out, const Snapshot& snapshot) {
  for (const model::Broker& broker : snapshot.layout.brokers) {
    out.select(snapshot.cluster, {std::to_string(number(broker.id)), to_string(broker.address)});
    out.sample(1);
  }
}

void write_members(TextWriter& out, const Snapshot& snapshot) {
  for (const model::GroupFacts& group : snapshot.groups) {
    out.mute(group.over_limit);
    out.select(snapshot.cluster, {group.name});
    out.sample(group.members);
  }
}

Write per_declared_group(Family family, const model::Policies& policies) {
  return [family, &policies](TextWriter& out, const Snapshot& snapshot) {
    for (const model::GroupFacts& group : snapshot.groups) {
      const auto sample = declared_sample(family, policies.of_group(group.name));
      if (!sample) continue;
      out.mute(group.over_limit);
      out.select(snapshot.cluster, {group.name});
      for (const auto& [name, value] : sample->labels) out.add_label(name, value);
      out.sample(sample->value);
    }
  };
}

Write expected_rates(const model::Policies& policies) {
  return [&policies](TextWriter& out, const Snapshot& snapshot) {
    for (const auto& [topic, rate] : policies.expected_rates) {
      out.select(snapshot.cluster, {topic});
      out.sample(rate);
    }
  };
}

std::optional<double> retention_seconds(const Topic& /*topic*/, const TopicFacts& facts) {
  if (!facts.settings.retention) return std::nullopt;
  return std::chrono::duration<double>(*facts.settings.retention).count();
}

std::optional<std::int32_t> leader(const Partition& partition) {
  return partition.leader ? std::optional(number(*partition.leader)) : std::nullopt;
}

std::optional<Offset> lag(Committed committed, const Partition& partition) {
  return committed ? model::lag(*committed, partition) : std::nullopt;
}

// These keep kafka_exporter's meanings: -1 for no commit, and no regard for the log start.

std::optional<Offset> plain_lag(Committed committed, const Partition& partition) {
  if (!committed) return -1;
  return partition.high_watermark ? std::optional(*partition.high_watermark - *committed) : std::nullopt;
}

// The sums are doubles, since a group can commit any 64-bit number.
std::optional<double> plain_lag_sum(const Snapshot& snapshot, const Subscription& subscription) {
  double sum = 0;
  for (const Commit& commit : snapshot.commits_of(subscription)) {
    const auto offsets = plain_lag(commit.offset, snapshot.layout.partitions[commit.partition]);
    if (!offsets) return std::nullopt;
    sum += static_cast<double>(*offsets);
  }
  return sum;
}

double offset_sum(const Snapshot& snapshot, const Subscription& subscription) {
  double sum = 0;
  for (const Commit& commit : snapshot.commits_of(subscription)) sum += static_cast<double>(commit.offset);
  return sum - (snapshot.layout.topics[subscription.topic].partition_count - subscription.commit_count);
}

std::vector<std::pair<Family, Write>> writers(const model::Policies& policies) {
  using enum Family;
  using Facts = const TopicFacts&;
  using Part = const Partition&;
  return {
      {brokers, write_broker_count},
      {broker_info, write_brokers},
      {topic_partitions, per_topic([](const Topic& topic, Facts) { return topic.partition_count; })},
      {topic_size, per_topic([](const Topic&, Facts facts) { return facts.size.leader_bytes; })},
      {topic_disk, per_topic([](const Topic&, Facts facts) { return facts.size.disk_bytes; })},
      {messages_in_rate, per_topic([](const Topic&, Facts facts) { return facts.messages_per_second; })},
      {Family::retention_seconds, per_topic(metrics::retention_seconds)},
      {retention_bytes, per_topic([](const Topic&, Facts facts) { return facts.settings.retention_bytes; })},
      {min_insync_replicas,
       per_topic([](const Topic&, Facts facts) { return facts.settings.min_insync_replicas; })},
      {compacted, per_topic([](const Topic&, Facts facts) { return facts.settings.compacted; })},
      {partition_current_offset, per_partition([](Part part) { return part.high_watermark; })},
      {partition_oldest_offset, per_partition([](Part part) { return part.log_start; })},
      {partition_leader, per_partition(leader)},
      {partition_replicas, per_partition([](Part part) { return part.replicas; })},
      {partition_in_sync_replicas, per_partition([](Part part) { return part.in_sync_replicas; })},
      {partition_leader_is_preferred, per_partition([](Part part) { return part.leader_is_preferred; })},
      {partition_under_replicated,
       per_partition([](Part part) { return part.in_sync_replicas < part.replicas; })},
      {group_members, write_members},
      {records_consumed_rate,
       per_subscription([](const Snapshot&, const Subscription& one) { return one.consumed_per_second; })},
      {consumer_lag, per_group_partition(metrics::lag)},
      {backlog, per_subscription(model::backlog)},
      {group_offset, per_group_partition([](Committed committed, Part) { return committed.value_or(-1); })},
      {group_offset_sum, per_subscription(offset_sum)},
      {group_lag, per_group_partition(plain_lag)},
      {group_lag_sum, per_subscription(plain_lag_sum)},
      {lag_limit, per_declared_group(lag_limit, policies)},
      {lag_limit_seconds, per_declared_group(lag_limit_seconds, policies)},
      {group_declared_info, per_declared_group(group_declared_info, policies)},
      {expected_rate, expected_rates(policies)},
  };
}

}  // namespace

void write_snapshots(const Snapshots& snapshots, const Selection& selection, const model::Policies& policies,
                     const TextSink& sink) {
  struct Dropped {
    const Snapshot* snapshot;
    std::string_view family;
    std::size_t series;
  };
  std::vector<Dropped> dropped;
  TextWriter out(sink);
  for (const auto& [family, write] : writers(policies)) {
    if (!selection.has(family)) continue;
    out.begin(family);
    for (const auto& snapshot : snapshots) {
      write(out, *snapshot);
      out.mute(false);
      if (definition(family).needs.groups)
        dropped.push_back({snapshot.get(), definition(family).name, out.take_muted_count()});
    }
  }
  if (selection.has(Family::series_dropped)) {
    out.begin(Family::series_dropped);
    for (const Dropped& count : dropped) {
      out.select(count.snapshot->cluster, {count.family});
      out.sample(count.series);
    }
  }
  out.flush();
}

}  // namespace tidemark::metrics
