#include "model/timeline.hpp"

#include <algorithm>

namespace tidemark::model {
namespace {

constexpr double indispensable = std::numeric_limits<double>::infinity();

}  // namespace

void Timeline::add(Mark mark) {
  std::erase_if(marks_, [&](const Mark& known) {
    return (known.offset < mark.offset && known.from > mark.before) ||
           (known.offset > mark.offset && known.before < mark.from);
  });
  for (Mark& known : marks_) {
    if (known.offset <= mark.offset) {
      known.before = std::min(known.before, mark.before);
      mark.from = std::max(mark.from, known.from);
    }
    if (known.offset >= mark.offset) {
      known.from = std::max(known.from, mark.from);
      mark.before = std::min(mark.before, known.before);
    }
  }
  const auto place = std::ranges::lower_bound(marks_, mark.offset, {}, &Mark::offset);
  if (place == marks_.end() || place->offset != mark.offset) marks_.insert(place, mark);
}

Mark Timeline::at_or_below(Offset offset) const {
  const auto next = std::ranges::upper_bound(marks_, offset, {}, &Mark::offset);
  return next == marks_.begin() ? Mark{} : *std::prev(next);
}

Mark Timeline::above(Offset offset) const {
  const auto next = std::ranges::upper_bound(marks_, offset, {}, &Mark::offset);
  return next == marks_.end() ? Mark{} : *next;
}

void Timeline::forget_up_to(Offset offset) {
  marks_.erase(marks_.begin(), std::ranges::upper_bound(marks_, offset, {}, &Mark::offset));
}

// The gap that the mark would leave, against the delay of the reader that comes to it next.
double Timeline::worth(std::size_t position, std::span<const Offset> waiting, Millis now) const {
  if (position + 1 == marks_.size()) return indispensable;
  const Mark& next = marks_[position + 1];
  const auto past_reader = std::ranges::lower_bound(waiting, next.offset);
  if (past_reader == waiting.begin()) return 0;
  const Offset reader = *std::prev(past_reader);
  if (position == 0 || reader >= marks_[position - 1].offset) return indispensable;
  const Millis delay = std::max<Millis>(now - above(reader).before, 1);
  return static_cast<double>(next.before - marks_[position - 1].from) / static_cast<double>(delay);
}

void Timeline::thin(std::span<const Offset> waiting, std::size_t spare, Millis now) {
  while (marks_.size() > spare) {
    std::size_t dispensable = 0;
    std::pair least{indispensable, std::size_t{0}};
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      const double value = worth(i, waiting, now);
      dispensable += value == indispensable ? 0 : 1;
      least = std::min(least, {value, i});
    }
    if (dispensable <= spare) return;
    marks_.erase(marks_.begin() + static_cast<std::ptrdiff_t>(least.second));
  }
}

}  // namespace tidemark::model
