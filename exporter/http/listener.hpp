// What a listener's connections share, and the count of what it has refused.
#pragma once

#include <atomic>
#include <boost/beast/core/error.hpp>
#include <list>
#include <map>

#include "http/server.hpp"

namespace tidemark::http {

class Session;

// In the order of limit_names.
enum class Limit : std::uint8_t {
  connections,
  header_size,
  body_size,
  idle_time,
  transfer_time,
  queue,
  quota
};

inline std::optional<Limit> limit_behind(unsigned status) {
  if (status == 413) return Limit::body_size;
  if (status == 429) return Limit::quota;
  if (status == 431) return Limit::header_size;
  if (status == 503) return Limit::queue;
  return std::nullopt;
}

struct Listener {
  explicit Listener(Site own_site) : site(std::move(own_site)) {}

  void count(Limit limit) { ++refusals.at(static_cast<std::size_t>(limit)); }
  void count_if_timeout(const boost::beast::error_code& error, Limit limit) {
    if (error == boost::beast::error::timeout) count(limit);
  }

  Site site;
  std::array<std::atomic<std::uint64_t>, limit_names.size()> refusals{};
  // Least recently active first.
  std::list<Session*> sessions;
  std::size_t arriving_bytes = 0;
  // How many sessions are writing each piece of a body. Scrapes share pieces.
  std::map<const std::string*, std::size_t> leaving;
  std::size_t leaving_bytes = 0;
};

}  // namespace tidemark::http
