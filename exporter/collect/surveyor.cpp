#include "collect/surveyor.hpp"

#include <algorithm>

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

}  // namespace

Surveyor::Surveyor(const Options& options, Monitor& monitor)
    : options_(options), monitor_(monitor), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Surveyor::serve(model::Observation& observation) {
  std::unique_lock lock(mutex_);
  const model::Instant now = model::Clock::now();
  const bool is_first = !started_at_;
  if (!layout_ && (!started_at_ || now - *started_at_ >= options_.slow_interval)) {
    layout_ = share(observation.layout);
    started_at_ = now;
    changed_.notify_all();
  }
  if (is_first) changed_.wait_for(lock, first_round_patience, [&] { return !layout_; });
  observation.sizes = sizes_.get();
  observation.settings = settings_.get();
}

void Surveyor::note_unreachable() {
  if (options_.needs.has(model::Need::sizes)) monitor_.skip(Collector::sizes);
  if (options_.needs.has(model::Need::settings)) monitor_.skip(Collector::settings);
  const std::scoped_lock lock(mutex_);
  started_at_.reset();
}

void Surveyor::run(const std::stop_token& stop) {
  if (!options_.needs.has(model::Need::sizes)) monitor_.forget(Collector::sizes);
  if (!options_.needs.has(model::Need::settings)) monitor_.forget(Collector::settings);
  broker::Pool pool(options_.for_pool(), monitor_.request_observer(), stop);
  while (true) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return layout_ != nullptr; })) break;
    const std::shared_ptr<const model::Layout> layout = layout_;
    lock.unlock();

    if (options_.needs.has(model::Need::sizes)) {
      monitor_.run(Collector::sizes,
                   [&](model::Faults& faults) { sizes_.set(share(read_sizes(pool, *layout, faults))); });
      // This pool does not run between rounds, so it cannot reconnect in the background.
      pool.forget_failures();
    }
    if (options_.needs.has(model::Need::settings)) {
      monitor_.run(Collector::settings,
                   [&](model::Faults& faults) { survey_settings(*layout, stop, faults); });
    }
    lock.lock();
    layout_.reset();
    changed_.notify_all();
  }
  admin_.reset();
}

void Surveyor::survey_settings(const model::Layout& layout, const std::stop_token& stop,
                               model::Faults& faults) {
  if (layout.brokers.empty()) return;
  const auto brokers = monitor_.health().brokers;
  const auto up = std::ranges::find_if(brokers, [](const auto& entry) { return entry.second; });
  const model::BrokerId broker = up != brokers.end() ? up->first : layout.brokers.front().id;
  try {
    if (!admin_)
      admin_.emplace(options_.for_librdkafka(), rdkafka::Admin::Use::topics, monitor_.request_observer(),
                     stop);
    settings_.set(share(rdkafka::read_settings(*admin_, layout, broker, faults)));
  } catch (const std::invalid_argument& error) {
    faults.push_back({model::ApiKey::describe_configs, {model::cause::librdkafka, error.what()}});
  }
  // librdkafka would go on repeating a failed login, and fill the brokers' logs.
  if (std::ranges::any_of(
          faults, [](const model::Fault& fault) { return fault.failure.error == model::cause::login; })) {
    admin_.reset();
  }
}

}  // namespace tidemark::collect
