// ListOffsets: where partitions begin and end.
#pragma once

#include <span>

#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

struct PartitionOffset {
  model::Index partition = 0;
  model::ErrorCode error{};
  std::optional<model::Offset> offset;
};

// `partitions` index the layout, in ascending order.
Request list_offsets_request(const model::Layout& layout, std::span<const model::Index> partitions,
                             model::LogEdge edge);
std::vector<PartitionOffset> read_list_offsets(const Reply& reply, const model::Layout& layout);

}  // namespace tidemark::wire
