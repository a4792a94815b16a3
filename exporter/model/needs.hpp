// What the enabled families depend on. Nothing else is requested.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace tidemark::model {

enum class Need : std::uint8_t {
  groups,
  members,
  commits,
  share_offsets,
  high_watermarks,
  log_starts,
  last_stable_offsets,
  // Whether the cluster has transactions, and so markers.
  markers,
  time_lag,
  time_lag_floors,
  time_lag_of_each_partition,
  sizes,
  settings,
  declared_topics,
  rights,
};

class Needs {
 public:
  constexpr Needs() = default;
  constexpr Needs(std::initializer_list<Need> needs) {
    for (const Need need : needs) bits_ |= bit(need);
  }

  [[nodiscard]] constexpr bool has(Need need) const { return (bits_ & bit(need)) != 0; }

  constexpr Needs operator|(Needs other) const {
    other.bits_ |= bits_;
    return other;
  }
  constexpr Needs operator|(Need need) const { return *this | Needs{need}; }

 private:
  static constexpr std::uint32_t bit(Need need) { return 1U << static_cast<unsigned>(need); }

  std::uint32_t bits_ = 0;
};

}  // namespace tidemark::model
