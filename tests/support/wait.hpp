// Waiting on a condition.
#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace tidemark::test {

// The limit only ends a test that has failed; none measures speed.
[[nodiscard]] inline bool eventually(const std::function<bool()>& holds,
                                     std::chrono::seconds limit = std::chrono::seconds(60)) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

// For set-up, where going on makes no sense.
inline void await(const std::string& what, const std::function<bool()>& holds) {
  if (!eventually(holds, std::chrono::seconds(120))) throw std::runtime_error("gave up waiting for " + what);
}

}  // namespace tidemark::test
