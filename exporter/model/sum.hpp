// Adds numbers that a broker told, each of which may be any 64-bit one.
#pragma once

#include <cstdint>
#include <optional>

namespace tidemark::model {

// Unknown if either is, or if it does not fit.
inline std::optional<std::int64_t> sum_of(std::optional<std::int64_t> one,
                                          std::optional<std::int64_t> other) {
  std::int64_t sum = 0;
  if (!one || !other || __builtin_add_overflow(*one, *other, &sum)) return std::nullopt;
  return sum;
}

}  // namespace tidemark::model
