// Counts over a topic's partitions.
#pragma once

#include "model/observation.hpp"

namespace tidemark::model {

std::size_t offline_partitions(std::span<const Partition> partitions);

std::size_t under_replicated_partitions(std::span<const Partition> partitions);

// Partitions that refuse writes with acks=all, the offline ones included.
std::optional<std::size_t> under_min_isr_partitions(std::span<const Partition> partitions,
                                                    const TopicSettings& settings);

// Offsets that open transactions hide from read_committed consumers.
std::optional<Offset> open_transaction_records(std::span<const Partition> partitions);

}  // namespace tidemark::model
