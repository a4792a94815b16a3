// The lowest of a partition's recent time lags, which leaves out the sawtooth that commits make.
#pragma once

#include <optional>
#include <vector>

#include "model/timeline.hpp"

namespace tidemark::model {

class Floor {
 public:
  // Returns the lowest age within `window`, once samples span that. A long gap starts it again, since a few
  // samples could all be from the top of the sawtooth.
  std::optional<Millis> add(Instant at, Millis age, Duration window);

 private:
  struct Sample {
    Instant at;
    Millis age;
  };
  // Each is lower than all that follow it.
  std::vector<Sample> lows_;
  Instant first_at_;
};

}  // namespace tidemark::model
