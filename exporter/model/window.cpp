#include "model/window.hpp"

#include <algorithm>

namespace tidemark::model {
namespace {

// Bounds a window's memory however often it is fed.
constexpr int finest_steps = 60;

}  // namespace

void Window::add(Instant at, double growth, Duration length) {
  if (samples_.empty()) {
    samples_.push_back({at, 0});
    return;
  }
  const Sample sample{std::max(at, newest()), samples_.back().count + growth};
  if (samples_.size() > 1 && sample.at - samples_[samples_.size() - 2].at < length / finest_steps) {
    samples_.pop_back();
  }
  samples_.push_back(sample);

  // One sample from before the window stays, to interpolate its start.
  const auto first_inside = std::ranges::lower_bound(samples_, sample.at - length, {}, &Sample::at);
  if (first_inside != samples_.begin()) samples_.erase(samples_.begin(), std::prev(first_inside));
}

double Window::growth_since(Instant from) const {
  const auto after = std::ranges::lower_bound(samples_, from, {}, &Sample::at);
  if (after == samples_.end()) return 0;
  const double whole_steps = samples_.back().count - after->count;
  if (after == samples_.begin()) return whole_steps;
  const Sample& before = *std::prev(after);
  const double share_inside = in_seconds(after->at - from) / in_seconds(after->at - before.at);
  return whole_steps + (share_inside * (after->count - before.count));
}

std::optional<double> Window::rate(Duration length) const {
  if (samples_.empty()) return std::nullopt;
  const Instant from = std::max(samples_.front().at, newest() - length);
  if (from == newest()) return std::nullopt;
  return growth_since(from) / in_seconds(newest() - from);
}

}  // namespace tidemark::model
