// The command `topics apply`.
#pragma once

#include "config/config.hpp"

namespace tidemark::app {

// Prints how the declared topics stand and, if `may_create`, creates the missing ones. Returns false if
// something could not be read or created.
bool apply_topics(const config::Config& config, bool may_create);

}  // namespace tidemark::app
