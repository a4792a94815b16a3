#include "model/lag.hpp"

#include <algorithm>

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
    if (partition.high_watermark && commit.offset > *partition.high_watermark) continue;
    const auto records = lag(commit.offset, partition);
    if (!records) return std::nullopt;
    sum = sum.value_or(0) + *records;
  }
  return sum;
}

}  // namespace tidemark::model
