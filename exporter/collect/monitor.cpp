#include "collect/monitor.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "model/text.hpp"

namespace tidemark::collect {
namespace {

// A missing right can refuse thousands of groups at once.
constexpr std::size_t most_lines_at_once = 10;

void log_some(spdlog::level::level_enum level, std::string_view prefix,
              const std::vector<std::string>& messages) {
  for (std::size_t i = 0; i < messages.size(); ++i) {
    spdlog::log(i < most_lines_at_once ? level : spdlog::level::debug, "{}{}", prefix, messages[i]);
  }
  if (messages.size() > most_lines_at_once) {
    spdlog::log(level, "{}and {} more, which --log.level=debug lists", prefix,
                messages.size() - most_lines_at_once);
  }
}

std::vector<model::Failure> first_failures(const model::Faults& faults) {
  std::vector<model::Failure> failures;
  for (const model::Fault& fault : faults) {
    if (failures.size() == most_lines_at_once) break;
    if (std::ranges::count(failures, fault.failure.message, &model::Failure::message) == 0)
      failures.push_back(fault.failure);
  }
  return failures;
}

}  // namespace

void Monitor::begin_run(std::stop_token stop, const std::string& entry) {
  const std::scoped_lock lock(mutex_);
  stop_ = std::move(stop);
  log_prefix_ = entry.empty() ? "" : model::named("cluster", entry) + ": ";
}

model::RequestObserver Monitor::request_observer() {
  return [this](model::ApiKey api) {
    const std::scoped_lock lock(mutex_);
    ++health_.requests[name(api)];
  };
}

void Monitor::run(model::Collector collector, const std::function<void(model::Faults&)>& round) {
  const model::Instant start = model::Clock::now();
  model::Faults faults;
  round(faults);
  if (stop_.stop_requested()) return;

  update([&](model::Health& health) {
    model::CollectorHealth& state = health.collectors[collector];
    state.success = faults.empty();
    state.failures = first_failures(faults);
    state.duration = model::Clock::now() - start;
    if (state.success) state.last_success = std::chrono::system_clock::now();
    for (const model::Fault& fault : faults) ++health.errors[{name(fault.api), fault.failure.error}];
  });
  log_changes(collector, faults);
}

void Monitor::skip(model::Collector collector) {
  update([&](model::Health& health) {
    health.collectors[collector].success = false;
    health.collectors[collector].duration.reset();
    health.collectors[collector].failures.clear();
  });
}

void Monitor::forget(model::Collector collector) {
  const std::scoped_lock lock(mutex_);
  health_.collectors.erase(collector);
  active_faults_.erase(collector);
}

void Monitor::update(const std::function<void(model::Health&)>& change) {
  const std::scoped_lock lock(mutex_);
  if (!stop_.stop_requested()) change(health_);
}

model::Health Monitor::health() const {
  const std::scoped_lock lock(mutex_);
  return health_;
}

// Several collectors meet the same broker's failure; it lasts until none of them does.
void Monitor::log_changes(model::Collector collector, const model::Faults& faults) {
  std::set<std::string> current;
  for (const model::Fault& fault : faults) current.insert(fault.failure.message);
  std::vector<std::string> started;
  std::vector<std::string> ended;
  {
    const std::scoped_lock lock(mutex_);
    const auto is_inactive = [&](const std::string& message) { return !is_active(message); };
    std::ranges::copy_if(current, std::back_inserter(started), is_inactive);
    const std::set<std::string> earlier = std::exchange(active_faults_[collector], std::move(current));
    std::ranges::copy_if(earlier, std::back_inserter(ended), is_inactive);
  }
  // The cure follows the first semicolon, and is of no use once the fault is over.
  for (std::string& message : ended) message = message.substr(0, message.find("; "));
  log_some(spdlog::level::info, log_prefix_ + "no longer so: ", ended);
  log_some(spdlog::level::warn, log_prefix_, started);
}

bool Monitor::is_active(const std::string& message) const {
  return std::ranges::any_of(active_faults_,
                             [&](const auto& entry) { return entry.second.contains(message); });
}

}  // namespace tidemark::collect
