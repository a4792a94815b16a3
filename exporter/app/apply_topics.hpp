// The command `topics apply`.
#pragma once

#include "collect/options.hpp"

namespace tidemark::app {

// Prints how the declared topics stand and, if `may_create`, creates the missing ones. Returns false if
// something could not be read or created. Throws std::runtime_error if the cluster cannot be reached.
bool apply_topics(const collect::Options& cluster, bool may_create);

}  // namespace tidemark::app
