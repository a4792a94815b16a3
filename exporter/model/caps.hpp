// Which groups go when there are more than a cap allows.
#pragma once

#include "model/observation.hpp"
#include "model/policy.hpp"

namespace tidemark::model {

// Positions in `groups`, which are sorted by name: the silenced ones, then those without an entry, then those
// that a pattern covers, each from the end of the alphabet. One that is declared by name is not among them.
std::vector<std::size_t> dropping_order(std::span<const Group> groups, const Policies& policies);

// Returns how many went.
std::size_t cap_groups(std::vector<Group>& groups, std::size_t most, const Policies& policies);

}  // namespace tidemark::model
