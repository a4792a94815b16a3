// The command `lag`.
#pragma once

#include "config/flags.hpp"

namespace tidemark::app {

// Returns the exit status.
int show_lag(const config::Config& config, const config::LagOptions& options);

}  // namespace tidemark::app
