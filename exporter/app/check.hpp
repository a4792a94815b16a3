// The command `check`. It changes nothing in the cluster.
#pragma once

#include "config/flags.hpp"

namespace tidemark::app {

// Returns the exit status.
int check(const config::CommandLine& command_line);

}  // namespace tidemark::app
