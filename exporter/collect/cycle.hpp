// The order of one cycle's requests, for either source.
#pragma once

#include "collect/monitor.hpp"
#include "collect/source.hpp"

namespace tidemark::collect {

// None when the cluster gave no metadata. Sizes and settings are left for the caller to add.
std::optional<model::Observation> observe(Source& source, const Options& options, Monitor& monitor);

}  // namespace tidemark::collect
