#include "model/topic_health.hpp"

#include <algorithm>

#include "model/sum.hpp"

namespace tidemark::model {

std::size_t offline_partitions(std::span<const Partition> partitions) {
  return static_cast<std::size_t>(
      std::ranges::count_if(partitions, [](const Partition& partition) { return !partition.leader; }));
}

std::size_t under_replicated_partitions(std::span<const Partition> partitions) {
  return static_cast<std::size_t>(std::ranges::count_if(partitions, &Partition::is_under_replicated));
}

std::optional<std::size_t> under_min_isr_partitions(std::span<const Partition> partitions,
                                                    const TopicSettings& settings) {
  if (!settings.min_insync_replicas) return std::nullopt;
  return std::ranges::count_if(partitions, [&](const Partition& partition) {
    // Brokers ask for no more replicas than a partition has.
    const auto needed = std::min<std::int64_t>(*settings.min_insync_replicas, partition.replicas);
    return !partition.leader || partition.in_sync_replicas < needed;
  });
}

std::optional<Offset> open_transaction_records(std::span<const Partition> partitions) {
  std::optional<Offset> sum = 0;
  for (const Partition& partition : partitions) {
    if (!partition.high_watermark || !partition.last_stable) return std::nullopt;
    // The last stable offset is read after the end, and plain traffic moves it past that.
    sum = sum_of(sum, std::max<Offset>(*partition.high_watermark - *partition.last_stable, 0));
  }
  return sum;
}

}  // namespace tidemark::model
