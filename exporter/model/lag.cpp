#include "model/lag.hpp"

#include <algorithm>
#include <limits>

#include "model/sum.hpp"

namespace tidemark::model {

std::optional<Offset> lag(Offset committed, const Partition& partition) {
  const auto& end = partition.high_watermark;
  if (!end || committed > *end) return std::nullopt;
  if (committed == *end) return 0;
  if (!partition.log_start) return std::nullopt;
  // The start is read after the end, and retention may have moved it past that.
  return *end - std::clamp(*partition.log_start, committed, *end);
}

std::optional<Offset> backlog(const Snapshot& snapshot, const Subscription& subscription) {
  std::optional<Offset> sum;
  for (const Commit& commit : snapshot.commits_of(subscription)) {
    const Partition& partition = snapshot.layout.partitions[commit.partition];
    if (is_past_the_end(commit.offset, partition)) continue;
    sum = sum_of(sum.value_or(0), lag(commit.offset, partition));
    if (!sum) return std::nullopt;
  }
  return sum;
}

std::optional<Offset> oldest_record(Offset committed, const Partition& partition, Offset marker_allowance) {
  const auto records = lag(committed, partition);
  if (!records) return std::nullopt;
  const Offset end = *partition.high_watermark;
  return std::max(end - *records, committed + std::min(marker_allowance, end - committed));
}

std::optional<double> catch_up_seconds(const Snapshot& snapshot, const Subscription& subscription) {
  const auto records = backlog(snapshot, subscription);
  if (!records) return std::nullopt;
  const Offset allowance = snapshot.topics[subscription.topic].marker_allowance;
  const auto has_record = [&](const Commit& commit) {
    const Partition& partition = snapshot.layout.partitions[commit.partition];
    const auto record = oldest_record(commit.offset, partition, allowance);
    return record && record != partition.high_watermark;
  };
  if (std::ranges::none_of(snapshot.commits_of(subscription), has_record)) return 0;
  if (!subscription.consumed_per_second || !subscription.produced_per_second) return std::nullopt;
  const double gain = *subscription.consumed_per_second - *subscription.produced_per_second;
  return gain > 0 ? static_cast<double>(*records) / gain : std::numeric_limits<double>::infinity();
}

Index unknown_partitions(const Snapshot& snapshot, const Subscription& subscription) {
  const auto known = std::ranges::count_if(snapshot.commits_of(subscription), [&](const Commit& commit) {
    return lag(commit.offset, snapshot.layout.partitions[commit.partition]).has_value();
  });
  return snapshot.layout.topics[subscription.topic].partition_count - static_cast<Index>(known);
}

Index ambiguous_partitions(const Snapshot& snapshot, const Subscription& subscription) {
  const Offset allowance = snapshot.topics[subscription.topic].marker_allowance;
  return static_cast<Index>(
      std::ranges::count_if(snapshot.commits_of(subscription), [&](const Commit& commit) {
        const Partition& partition = snapshot.layout.partitions[commit.partition];
        return lag(commit.offset, partition) > 0 &&
               oldest_record(commit.offset, partition, allowance) == partition.high_watermark;
      }));
}

std::optional<Index> unassigned_partitions(const Snapshot& snapshot, const Subscription& subscription) {
  const auto& membership = snapshot.groups[subscription.group].membership;
  if (!membership || !membership->assignment) return std::nullopt;
  const auto first_from = [&](Index partition) {
    return std::ranges::lower_bound(membership->assignment->owners, partition, {}, &Ownership::partition);
  };
  const Topic& topic = snapshot.layout.topics[subscription.topic];
  const auto owned =
      first_from(topic.first_partition + topic.partition_count) - first_from(topic.first_partition);
  return topic.partition_count - static_cast<Index>(owned);
}

std::vector<ShareBacklog> share_backlogs(const Layout& layout, const GroupFacts& group) {
  std::vector<ShareBacklog> backlogs;
  for (auto first = group.share_lags.begin(); first != group.share_lags.end();) {
    const Topic& topic = layout.topic_of(first->partition);
    const auto last =
        std::ranges::lower_bound(first, group.share_lags.end(), topic.first_partition + topic.partition_count,
                                 {}, &ShareLag::partition);
    ShareBacklog& backlog = backlogs.emplace_back(ShareBacklog{&topic, {first, last}});
    for (const ShareLag& one : backlog.lags) backlog.records += static_cast<double>(one.records);
    first = last;
  }
  return backlogs;
}

}  // namespace tidemark::model
