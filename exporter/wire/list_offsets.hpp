// ListOffsets: where partitions begin and end, and what they held at a time.
#pragma once

#include <span>

#include "model/layout.hpp"
#include "model/look_ups.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

// An older version would take these two kinds of probe for ordinary times.
inline constexpr Version list_offsets_with_max_timestamp = 7;
inline constexpr Version list_offsets_with_local_start = 8;

struct PartitionOffset {
  model::Index partition = 0;
  model::ErrorCode error{};
  std::optional<model::Offset> offset;
  model::Millis stamp = -1;
};

// Both take partitions in ascending order, each once.
Request list_offsets_request(const model::Layout& layout, std::span<const model::Index> partitions,
                             model::LogEdge edge);
Request look_up_request(const model::Layout& layout, std::span<const model::LookUp> look_ups);

std::vector<PartitionOffset> read_list_offsets(const Reply& reply, const model::Layout& layout);

}  // namespace tidemark::wire
