// Groups as lines for a terminal. No name can put a control character into them.
#pragma once

#include <limits>

#include "views/status.hpp"

namespace tidemark::views {

struct Screen {
  bool has_colour = false;
  // For each table.
  std::size_t most_rows = std::numeric_limits<std::size_t>::max();
};

std::string groups_as_text(const Status& status, std::span<const model::RankedGroup> groups,
                           const Screen& screen);
// With its diagnosis, topics and partitions.
std::string group_as_text(const Status& status, const model::RankedGroup& group, const Screen& screen);

}  // namespace tidemark::views
