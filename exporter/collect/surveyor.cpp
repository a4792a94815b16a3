#include "collect/surveyor.hpp"

#include <algorithm>
#include <utility>

#include "collect/rights.hpp"
#include "collect/sizes.hpp"
#include "rdkafka/topics.hpp"

namespace tidemark::collect {
namespace {

using model::Collector;

// The first cycle waits this long for the first round, so that the first scrape is whole.
constexpr auto first_round_patience = std::chrono::milliseconds(500);

template <class Value>
std::shared_ptr<const Value> share(Value value) {
  return std::make_shared<const Value>(std::move(value));
}

// Waiting for one that the cycle has given up on would make the whole round late.
model::Layout without_silent_brokers(model::Layout layout, std::map<model::BrokerId, bool> is_up) {
  const auto is_silent = [&](const model::Broker& broker) { return !is_up[broker.id]; };
  if (!std::ranges::all_of(layout.brokers, is_silent)) std::erase_if(layout.brokers, is_silent);
  return layout;
}

}  // namespace

Surveyor::Surveyor(const Options& options, Monitor& monitor)
    : options_(options), monitor_(monitor), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Surveyor::serve(model::Observation& observation) {
  const bool has_returned = has_a_broker_returned();
  std::unique_lock lock(mutex_);
  const model::Instant now = model::Clock::now();
  const bool is_first = !started_at_;
  // Once an interval, or a broker that comes and goes would have the others asked in every cycle.
  if (has_returned && !is_first && now >= next_early_round_) {
    is_due_ = true;
    next_early_round_ = now + options_.slow_interval;
  }
  if (!layout_ && (is_first || is_due_ || now - *started_at_ >= options_.slow_interval)) {
    is_due_ = false;
    layout_ = share(without_silent_brokers(observation.layout, brokers_));
    started_at_ = now;
    changed_.notify_all();
  }
  if (is_first) changed_.wait_for(lock, first_round_patience, [&] { return !layout_; });
  observation.sizes = sizes_.get();
  observation.settings = settings_.get();
  observation.rights = rights_.get();
}

void Surveyor::await_round() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !layout_; });
}

bool Surveyor::has_a_broker_returned() {
  auto earlier = std::exchange(brokers_, monitor_.health().brokers);
  return std::ranges::any_of(brokers_,
                             [&](const auto& entry) { return entry.second && !earlier[entry.first]; });
}

std::array<std::pair<Collector, bool>, 3> Surveyor::collectors() const {
  return {{{Collector::sizes, options_.needs.has(model::Need::sizes)},
           {Collector::settings, options_.needs.has(model::Need::settings)},
           {Collector::acls, options_.checks_rights()}}};
}

void Surveyor::note_unreachable() {
  for (const auto& [collector, is_needed] : collectors()) {
    if (is_needed) monitor_.skip(collector);
  }
  const std::scoped_lock lock(mutex_);
  started_at_.reset();
}

void Surveyor::run(const std::stop_token& stop) {
  for (const auto& [collector, is_needed] : collectors()) {
    if (!is_needed) monitor_.forget(collector);
  }
  broker::Pool pool(options_.for_pool(), monitor_.request_observer(), stop);
  while (true) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return layout_ != nullptr; })) break;
    const std::shared_ptr<const model::Layout> layout = layout_;
    lock.unlock();
    survey(*layout, pool, stop);
    // This pool does not run between rounds, so it cannot reconnect in the background.
    pool.forget_failures();
    lock.lock();
    layout_.reset();
    changed_.notify_all();
  }
  admin_.reset();
}

void Surveyor::survey(const model::Layout& layout, broker::Pool& pool, const std::stop_token& stop) {
  using model::Faults;
  if (options_.needs.has(model::Need::sizes)) {
    monitor_.run(Collector::sizes,
                 [&](Faults& faults) { sizes_.set(share(read_sizes(pool, layout, faults))); });
  }
  if (options_.needs.has(model::Need::settings)) {
    run_with_admin(
        Collector::settings, model::ApiKey::describe_configs, layout, stop,
        [&](model::BrokerId broker, Faults& faults) {
          settings_.set(share(read_settings(*admin_, layout, options_.policies.topics, broker, faults)));
        });
  }
  if (options_.checks_rights()) {
    pool.set_brokers(layout.brokers);
    run_with_admin(Collector::acls, model::ApiKey::describe_acls, layout, stop,
                   [&](model::BrokerId broker, Faults& faults) {
                     model::RightsSurvey survey =
                         read_rights(pool, *admin_, options_.policies.rights, broker, faults);
                     // After a round that failed, the last one stands until it expires.
                     if (!survey.rights.empty()) rights_.set(share(std::move(survey)));
                   });
  }
}

void Surveyor::run_with_admin(Collector collector, model::ApiKey api, const model::Layout& layout,
                              const std::stop_token& stop,
                              const std::function<void(model::BrokerId, model::Faults&)>& round) {
  if (layout.brokers.empty()) return;
  const model::Broker& broker = layout.brokers.front();
  // An idle client of librdkafka's takes five minutes to learn that a broker has moved.
  if (std::exchange(admin_address_, broker.address) != broker.address) admin_.reset();
  monitor_.run(collector, [&](model::Faults& faults) {
    try {
      rdkafka::Options connection = options_.for_librdkafka();
      connection.bootstrap = {broker.address};
      if (!admin_)
        admin_.emplace(std::move(connection), rdkafka::Admin::Use::topics, monitor_.request_observer(), stop);
      round(broker.id, faults);
    } catch (const std::invalid_argument& error) {
      faults.push_back({api, {model::cause::librdkafka, error.what()}});
    }
    // librdkafka would go on repeating a failed login, and fill the brokers' logs; or sit out a long backoff.
    const auto is_about_connecting = [](const model::Fault& fault) {
      return fault.failure.error == model::cause::login || fault.failure.error == model::cause::timeout;
    };
    if (std::ranges::any_of(faults, is_about_connecting)) admin_.reset();
  });
}

}  // namespace tidemark::collect
