// Combines flags, the files and the defaults, and checks the whole. Everything here throws Error.
#pragma once

#include "config/flags.hpp"

namespace tidemark::config {

// Reads the configuration file.
Inputs gather(const CommandLine& command_line);
// Reads the files that the inputs name.
Config build(const Inputs& inputs);

inline Config load(const CommandLine& command_line) { return build(gather(command_line)); }

// Refuses a change that a running exporter cannot make.
void check_reloadable(const Config& running, const Config& next);

}  // namespace tidemark::config
