// The command `topics apply`.
#pragma once

#include "collect/options.hpp"

namespace tidemark::app {

// Prints how the declared topics stand and, if `may_create`, creates the missing ones. Returns false if
// something could not be read or created.
bool apply_topics(std::span<const collect::Options> clusters, bool may_create);

}  // namespace tidemark::app
