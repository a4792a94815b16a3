// The recent course of a count that never falls, from which rates and means are taken.
#pragma once

#include <optional>
#include <vector>

#include "model/types.hpp"

namespace tidemark::model {

class Window {
 public:
  // Records that the count grew by `growth` since the previous call, and forgets what `length` has left
  // behind. The first call only marks the start.
  void add(Instant at, double growth, Duration length);

  // Growth after `from`, taken as even between two samples.
  [[nodiscard]] double growth_since(Instant from) const;

  // Per second, over `length` up to the newest sample or as much of that as was seen. None from one sample.
  [[nodiscard]] std::optional<double> rate(Duration length) const;

  [[nodiscard]] bool empty() const { return samples_.empty(); }
  [[nodiscard]] Instant newest() const { return samples_.back().at; }

 private:
  struct Sample {
    Instant at;
    double count;
  };
  std::vector<Sample> samples_;
};

}  // namespace tidemark::model
