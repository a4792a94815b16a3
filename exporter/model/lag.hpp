// The rules for lag in records, and what follows from it within one snapshot.
#pragma once

#include <optional>

#include "model/snapshot.hpp"

namespace tidemark::model {

inline bool is_past_the_end(Offset committed, const Partition& partition) {
  return partition.high_watermark && committed > *partition.high_watermark;
}

// Records that the group can still read. None for a commit past the end, or without the offsets to tell.
std::optional<Offset> lag(Offset committed, const Partition& partition);

// The sum of a subscription's lags. None while a committed partition's offsets are unknown.
std::optional<Offset> backlog(const Snapshot& snapshot, const Subscription& subscription);

// The first unread offset that cannot be a transaction marker, or else the end. None where `lag` is.
std::optional<Offset> oldest_record(Offset committed, const Partition& partition, Offset marker_allowance);

// Infinite when the group is not gaining.
std::optional<double> catch_up_seconds(const Snapshot& snapshot, const Subscription& subscription);

// Partitions without a lag.
Index unknown_partitions(const Snapshot& snapshot, const Subscription& subscription);
// Partitions whose whole lag is within the marker allowance.
Index ambiguous_partitions(const Snapshot& snapshot, const Subscription& subscription);
std::optional<Index> unassigned_partitions(const Snapshot& snapshot, const Subscription& subscription);

// What a share group was told of one topic's partitions, and the sum of it.
struct ShareBacklog {
  const Topic* topic = nullptr;
  std::span<const ShareLag> lags;
  double records = 0;
};

std::vector<ShareBacklog> share_backlogs(const Layout& layout, const GroupFacts& group);

}  // namespace tidemark::model
