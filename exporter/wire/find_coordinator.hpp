// FindCoordinator: the broker for a group that no listing has placed.
#pragma once

#include <vector>

#include "wire/message.hpp"

namespace tidemark::wire {

// From this version on, one request takes several groups.
inline constexpr Version find_coordinator_batched = 4;

struct Coordinator {
  std::string_view group;
  model::ErrorCode error{};
  model::BrokerId broker{};
};

Request find_coordinator_request(std::vector<std::string> groups);

// An unbatched reply does not name its group, which is `first_group`.
std::vector<Coordinator> read_find_coordinator(const Reply& reply, std::string_view first_group);

}  // namespace tidemark::wire
