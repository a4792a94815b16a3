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
  // Nothing is recorded from a stop request until this is next called. Counters and lasting faults carry on.
  // The log names the `entry`, if it is not empty.
  void begin_run(std::stop_token stop, const std::string& entry);

  model::RequestObserver request_observer();

  // Runs one round of a collector, and records the faults that it adds and its duration.
  void run(model::Collector collector, const std::function<void(model::Faults&)>& round);

  // The collector could not run, for a fault that another has recorded.
  void skip(model::Collector collector);

  // It is no longer needed.
  void forget(model::Collector collector);

  void update(const std::function<void(model::Health&)>& change);
  [[nodiscard]] model::Health health() const;

 private:
  void log_changes(model::Collector collector, const model::Faults& faults);
  [[nodiscard]] bool is_active(const std::string& message) const;

  mutable std::mutex mutex_;
  std::stop_token stop_;
  std::string log_prefix_;
  model::Health health_;
  std::map<model::Collector, std::set<std::string>> active_faults_;
};

}  // namespace tidemark::collect
