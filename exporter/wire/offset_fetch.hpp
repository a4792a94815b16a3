// OffsetFetch: groups' committed offsets.
#pragma once

#include "model/observation.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

// From this version on, one request takes several groups.
inline constexpr Version offset_fetch_batched = 8;

struct GroupCommits {
  std::string_view name;
  // The group's error, or else a partition's.
  model::ErrorCode error{};
  // On the layout's topics only.
  std::vector<model::Commit> commits;
};

Request offset_fetch_request(std::vector<std::string> groups);

// An unbatched reply does not name its group, which is `first_group`.
std::vector<GroupCommits> read_offset_fetch(const Reply& reply, std::string_view first_group,
                                            const model::Layout& layout);

}  // namespace tidemark::wire
