// Timestamps of made-up traffic, for the simulated log and for the benchmark on a real one.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "model/timeline.hpp"

namespace tidemark::test {

enum class Shape : std::uint8_t { steady, bursty, idle_then_busy };

inline constexpr model::Millis hour = 3'600'000;
inline constexpr model::Millis day = 24 * hour;

// In order, and none after `now`.
inline std::vector<model::Millis> stamps_of(Shape shape, std::size_t count, model::Millis now,
                                            std::mt19937_64& random) {
  std::vector<model::Millis> stamps;
  const auto scatter = [&](std::size_t records, model::Millis from, model::Millis to) {
    std::uniform_int_distribution<model::Millis> time(from, to);
    for (std::size_t i = 0; i < records; ++i) stamps.push_back(time(random));
  };
  const auto any_order_of_magnitude = [&](double least, double most) {
    return std::llround(least * std::pow(most / least, std::uniform_real_distribution(0.0, 1.0)(random)));
  };
  // Thirty records a second, as on a partition of the reference workload.
  if (shape == Shape::steady) scatter(count, now - (static_cast<model::Millis>(count) * 1000 / 30), now);
  if (shape == Shape::idle_then_busy) {
    scatter(count / 100, now - (6 * day), now - (5 * day));
    scatter(count - (count / 100), now - 120'000, now);
  }
  // Over six days, bursts of any size that last from a millisecond to a minute.
  while (shape == Shape::bursty && stamps.size() < count) {
    const model::Millis end = now - std::uniform_int_distribution<model::Millis>(0, 6 * day)(random);
    const auto size = static_cast<std::size_t>(any_order_of_magnitude(1, static_cast<double>(count) / 10));
    scatter(std::min(size, count - stamps.size()), end - any_order_of_magnitude(1, 60'000), end);
  }
  std::ranges::sort(stamps);
  return stamps;
}

}  // namespace tidemark::test
