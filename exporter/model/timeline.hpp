// When a partition's offsets were reached, as far as a few marks tell. Time never falls along the log.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "model/types.hpp"

namespace tidemark::model {

// Milliseconds, Kafka's unit for timestamps. The two unknowns leave room for sums and differences.
using Millis = std::int64_t;
inline constexpr Millis unknown_past = std::numeric_limits<Millis>::min() / 4;
inline constexpr Millis unknown_future = std::numeric_limits<Millis>::max() / 4;

// Every offset below this one has a time of at most `before`, and every other one of at least `from`.
struct Mark {
  Offset offset = 0;
  Millis before = unknown_future;
  Millis from = unknown_past;
};

class Timeline {
 public:
  // Marks that contradict it go, since the log must have changed.
  void add(Mark mark);

  // The marks on either side of an offset. One that is missing tells nothing.
  [[nodiscard]] Mark at_or_below(Offset offset) const;
  [[nodiscard]] Mark above(Offset offset) const;

  void forget_up_to(Offset offset);
  // Keeps the marks around each of `waiting`, which is sorted, and `spare` more: those that the readers at
  // these offsets will have most use for.
  void thin(std::span<const Offset> waiting, std::size_t spare, Millis now);

  [[nodiscard]] std::size_t size() const { return marks_.size(); }

 private:
  [[nodiscard]] double worth(std::size_t position, std::span<const Offset> waiting, Millis now) const;

  std::vector<Mark> marks_;
};

}  // namespace tidemark::model
