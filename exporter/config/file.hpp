// Reads the TOML configuration file.
#pragma once

#include "config/inputs.hpp"

namespace tidemark::config {

// Throws Error.
Inputs read_file(const std::filesystem::path& path);

}  // namespace tidemark::config
