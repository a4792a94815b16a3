// The pauses between attempts to reconnect.
#pragma once

#include <algorithm>
#include <random>

#include "model/types.hpp"

namespace tidemark::broker {

class Backoff {
 public:
  explicit Backoff(model::Duration longest) : longest_(longest) {}

  // Each is between a half and the whole of a ceiling that doubles, so that exporters do not return in step.
  model::Duration next() {
    const model::Duration ceiling = std::min(ceiling_, longest_);
    ceiling_ = 2 * ceiling;
    std::random_device random;
    return model::Duration(std::uniform_int_distribution(ceiling.count() / 2, ceiling.count())(random));
  }

  void reset() { ceiling_ = first_ceiling; }

 private:
  static constexpr model::Duration first_ceiling = std::chrono::milliseconds(250);

  model::Duration longest_;
  model::Duration ceiling_ = first_ceiling;
};

}  // namespace tidemark::broker
