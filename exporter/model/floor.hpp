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
  //
  // An age is in doubt if it could not be shown to be on either side of the tolerance. One such, now and
  // then, is passed over, or it would hide a delay for a whole window. More count, as they may be the
  // sawtooth's lows.
  std::optional<Millis> add(Instant at, Millis age, bool is_in_doubt, Duration window);

 private:
  struct Sample {
    Instant at;
    Millis age;
  };
  // Each is lower than all that follow it.
  std::vector<Sample> lows_;
  Instant first_at_;
  std::optional<Instant> passed_over_at_;
};

}  // namespace tidemark::model
