// Gathers the connection properties from all their sources, and makes the certificates and credentials.
#pragma once

#include "config/inputs.hpp"

namespace tidemark::config {

// The settings have been applied. Throws Error.
void apply_properties(const Inputs& inputs, Config& config);

}  // namespace tidemark::config
