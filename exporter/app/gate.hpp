// The web listener's rate limit and basic authentication.
#pragma once

#include "app/worker.hpp"
#include "auth/passwords.hpp"
#include "config/config.hpp"
#include "http/server.hpp"

namespace tidemark::app {

class Gate {
 public:
  explicit Gate(const config::WebOptions& options) { reconfigure(options); }

  void reconfigure(const config::WebOptions& options);
  // The result refers to this object. It may call `route` from another thread than the server's.
  http::Route guard(http::Route route);
  // Call once the server has stopped. No route is called after it.
  void close() { checker_.reset(); }

 private:
  static constexpr std::size_t max_waiting_checks = 32;

  bool is_within_rate();
  std::shared_ptr<auth::Passwords> passwords();

  std::mutex mutex_;
  // Null if anyone may come in.
  std::shared_ptr<auth::Passwords> passwords_;
  config::RateLimit limit_;
  // A bucket that refills by one request in each interval.
  double spent_ = 0;
  model::Instant spent_at_;
  std::unique_ptr<Worker> checker_ = std::make_unique<Worker>(max_waiting_checks);
};

}  // namespace tidemark::app
