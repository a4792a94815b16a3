// The documented metrics that have no series, and what would supply each.
#pragma once

#include "views/status.hpp"

namespace tidemark::views {

struct Gap {
  std::string_view family;
  std::string remedy;
};

std::vector<Gap> find_gaps(const Status& status);

}  // namespace tidemark::views
