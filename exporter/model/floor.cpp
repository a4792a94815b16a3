#include "model/floor.hpp"

#include <algorithm>

namespace tidemark::model {
namespace {

// Bounds its memory however often it is fed.
constexpr int finest_floor_steps = 120;

}  // namespace

std::optional<Millis> Floor::add(Instant at, Millis age, bool is_in_doubt, Duration window) {
  if (lows_.empty() || at - lows_.back().at > window / 4) {
    lows_.clear();
    first_at_ = at;
  }
  if (is_in_doubt && !lows_.empty() && (!passed_over_at_ || at - *passed_over_at_ >= window / 8)) {
    passed_over_at_ = at;
    age = lows_.back().age;
  }
  while (!lows_.empty() && lows_.back().age >= age) lows_.pop_back();
  if (lows_.size() > 1 && at - lows_[lows_.size() - 2].at < window / finest_floor_steps) {
    lows_.back().at = at;
  } else {
    lows_.push_back({at, age});
  }
  lows_.erase(lows_.begin(), std::ranges::lower_bound(lows_, at - window, {}, &Sample::at));
  return at - first_at_ >= window ? std::optional(lows_.front().age) : std::nullopt;
}

}  // namespace tidemark::model
