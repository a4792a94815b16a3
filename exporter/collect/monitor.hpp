// Keeps a cluster's Health, and logs each fault once when it starts and once when it ends. Thread-safe.
#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <stop_token>

#include "model/failure.hpp"
#include "model/health.hpp"

namespace tidemark::collect {

class Monitor {
 public:
  // What fails after a stop request is not recorded.
  explicit Monitor(std::stop_token stop) : stop_(std::move(stop)) {}

  model::RequestObserver request_observer();

  // Runs one round of a collector, and records the faults that it adds and its duration.
  void run(model::Collector collector, const std::function<void(model::Faults&)>& round);

  // The collector could not run, for a fault that another has recorded.
  void skip(model::Collector collector);

  void update(const std::function<void(model::Health&)>& change);
  [[nodiscard]] model::Health health() const;

 private:
  void log_changes(model::Collector collector, const model::Faults& faults);
  [[nodiscard]] bool is_active(const std::string& message) const;

  std::stop_token stop_;
  mutable std::mutex mutex_;
  model::Health health_;
  std::map<model::Collector, std::set<std::string>> active_faults_;
};

}  // namespace tidemark::collect
