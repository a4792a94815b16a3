// The vocabulary that every folder shares.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>

namespace tidemark::model {

// Monotonic, so a step of the wall clock moves no rate and no deadline.
using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;
using Duration = Clock::duration;

inline constexpr std::size_t max_label_bytes = 1024;

enum class BrokerId : std::int32_t {};
using Offset = std::int64_t;
using Index = std::uint32_t;

// All zeros where the source does not tell it.
using TopicId = std::array<char, 16>;

struct Address {
  std::string host;
  std::uint16_t port = 0;

  auto operator<=>(const Address&) const = default;
};

inline std::int32_t number(BrokerId id) { return static_cast<std::int32_t>(id); }

inline double in_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

inline std::string to_string(const Address& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace tidemark::model
