// Reads the keys of one entry of an array of tables.
#pragma once

#include "config/inputs.hpp"

namespace tidemark::config {

// By key. Each throws std::invalid_argument.
using Readers = std::map<std::string, std::function<void(const std::string&)>>;

// Throws Error, also for a key without a reader.
void read_fields(const Entry& entry, const Readers& readers);

}  // namespace tidemark::config
