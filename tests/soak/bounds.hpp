// What a scrape's values must lie between, given the clients' own counts.
#pragma once

#include "soak/workload.hpp"
#include "support/scrape.hpp"

namespace tidemark::soak {

inline constexpr auto rate_window = std::chrono::seconds(10);
// One cycle's spacing, one timeout, the wait for look-ups, and some slack.
inline constexpr auto greatest_age = std::chrono::seconds(8);

struct Evidence {
  Tally now;
  // As of `greatest_age` ago, and of a rate window before that.
  Tally earlier;
  Tally before_window;
};

// What is wrong with the value, or nothing.
std::string find_flaw(const test::Series& series, Evidence& evidence);

}  // namespace tidemark::soak
