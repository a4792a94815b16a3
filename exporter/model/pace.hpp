// How often a cluster is asked, when the settings leave that to its size.
#pragma once

#include "model/observation.hpp"

namespace tidemark::model {

inline constexpr Duration shortest_auto_interval = std::chrono::seconds(5);

// It moves in steps, and back only well below a bound, so that it stays put on a cluster of steady size.
Duration auto_interval(const Observation& observation, Duration current);

}  // namespace tidemark::model
