// Interprets the file's [[groups]] and [[topics]] entries.
#pragma once

#include "config/inputs.hpp"

namespace tidemark::config {

// Both read the config's filters, and throw Error.
void declare_groups(const std::vector<Entry>& entries, Config& config);
void declare_topics(const std::vector<Entry>& entries, Config& config);

}  // namespace tidemark::config
