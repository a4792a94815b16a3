// Reads the [[acls]] entries.
#pragma once

#include "config/inputs.hpp"

namespace tidemark::config {

// A right for each operation of each entry. Throws Error.
std::vector<model::Right> declare_rights(const std::vector<Entry>& entries);

}  // namespace tidemark::config
