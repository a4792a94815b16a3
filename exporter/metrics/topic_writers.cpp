// The families of brokers, topics and partitions.
#include "metrics/family_writers.hpp"
#include "model/topic_health.hpp"

namespace tidemark::metrics {
namespace {

using model::Index;
using model::Partition;
using model::Snapshot;
using model::TopicFacts;

using Partitions = std::span<const Partition>;

// Each of these turns a function that gives one value into one that writes a family.

template <class Value>
Write per_topic(Value value) {
  return [value](TextWriter& out, const Snapshot& snapshot) {
    for (std::size_t i = 0; i < snapshot.topics.size(); ++i) {
      if (snapshot.layout.topics[i].interest != model::Interest::own) continue;
      out.select(snapshot.cluster, {snapshot.layout.topics[i].name});
      out.sample(value(snapshot.layout.partitions_of(snapshot.layout.topics[i]), snapshot.topics[i]));
    }
  };
}

template <class Value>
Write per_partition(Value value) {
  return [value](TextWriter& out, const Snapshot& snapshot) {
    for (const model::Topic& topic : snapshot.layout.topics) {
      if (topic.interest != model::Interest::own) continue;
      out.select(snapshot.cluster, {topic.name});
      Index number = 0;
      for (const Partition& partition : snapshot.layout.partitions_of(topic))
        out.sample(value(partition), number++);
    }
  };
}

void write_broker_count(TextWriter& out, const Snapshot& snapshot) {
  if (!snapshot.shard.is_first()) return;
  out.select(snapshot.cluster, {});
  out.sample(snapshot.layout.brokers.size());
}

void write_brokers(TextWriter& out, const Snapshot& snapshot) {
  if (!snapshot.shard.is_first()) return;
  for (const model::Broker& broker : snapshot.layout.brokers) {
    out.select(snapshot.cluster, {std::to_string(number(broker.id)), to_string(broker.address)});
    out.sample(1);
  }
}

void write_expected_rates(TextWriter& out, const Snapshot& snapshot) {
  for (const auto& [topic, rate] : snapshot.policies.expected_rates) {
    if (!snapshot.shard.owns(topic)) continue;
    out.select(snapshot.cluster, {topic});
    out.sample(rate);
  }
}

std::optional<double> retention_seconds(Partitions /*partitions*/, const TopicFacts& facts) {
  if (!facts.settings.retention) return std::nullopt;
  return std::chrono::duration<double>(*facts.settings.retention).count();
}

std::optional<std::int32_t> leader(const Partition& partition) {
  return partition.leader ? std::optional(number(*partition.leader)) : std::nullopt;
}

}  // namespace

Writers topic_writers() {
  using enum Family;
  using Facts = const TopicFacts&;
  using Part = const Partition&;
  return {
      {brokers, write_broker_count},
      {broker_info, write_brokers},
      {topic_partitions, per_topic([](Partitions all, Facts) { return all.size(); })},
      {topic_size, per_topic([](Partitions, Facts facts) { return facts.size.leader_bytes; })},
      {topic_disk, per_topic([](Partitions, Facts facts) { return facts.size.disk_bytes; })},
      {messages_in_rate, per_topic([](Partitions, Facts facts) { return facts.messages_per_second; })},
      {Family::retention_seconds, per_topic(metrics::retention_seconds)},
      {retention_bytes, per_topic([](Partitions, Facts facts) { return facts.settings.retention_bytes; })},
      {min_insync_replicas,
       per_topic([](Partitions, Facts facts) { return facts.settings.min_insync_replicas; })},
      {compacted, per_topic([](Partitions, Facts facts) { return facts.settings.compacted; })},
      {partition_current_offset, per_partition([](Part part) { return part.high_watermark; })},
      {partition_oldest_offset, per_partition([](Part part) { return part.log_start; })},
      {partition_leader, per_partition(leader)},
      {partition_replicas, per_partition([](Part part) { return part.replicas; })},
      {partition_in_sync_replicas, per_partition([](Part part) { return part.in_sync_replicas; })},
      {partition_leader_is_preferred, per_partition([](Part part) { return part.leader_is_preferred(); })},
      {partition_under_replicated, per_partition([](Part part) { return part.is_under_replicated(); })},
      {offline_partitions, per_topic([](Partitions all, Facts) { return model::offline_partitions(all); })},
      {under_replicated_partitions,
       per_topic([](Partitions all, Facts) { return model::under_replicated_partitions(all); })},
      {under_min_isr_partitions, per_topic([](Partitions all, Facts facts) {
         return model::under_min_isr_partitions(all, facts.settings);
       })},
      {open_transaction_records,
       per_topic([](Partitions all, Facts) { return model::open_transaction_records(all); })},
      {expected_rate, write_expected_rates},
  };
}

}  // namespace tidemark::metrics
