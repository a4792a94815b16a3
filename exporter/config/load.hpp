// Combines flags, the file and the defaults, and checks the whole.
#pragma once

#include "config/flags.hpp"

namespace tidemark::config {

// Throws Error.
Config load(const CommandLine& command_line);

}  // namespace tidemark::config
