#include "collect/sampler.hpp"

namespace tidemark::collect {

Sampler::Sampler(Options options) : options_(std::move(options)) {
  monitor_.update([&](model::Health& health) {
    health.cluster = options_.name.value_or("");
    health.shard = options_.shard;
    health.interval = options_.interval;
  });
}

std::shared_ptr<const model::Snapshot> Sampler::sample(model::Duration span, model::Duration pace) {
  std::optional<model::Instant> end;
  while (true) {
    const model::Instant start = model::Clock::now();
    std::optional<model::Snapshot> snapshot = run_cycle();
    if (!snapshot) return nullptr;
    if (!end) end = snapshot->taken_at + span;
    if (snapshot->taken_at >= *end) return std::make_shared<const model::Snapshot>(std::move(*snapshot));
    // The brokers rest for as long as they worked, and no cycle gets in the way of the last.
    const model::Duration took = model::Clock::now() - start;
    const model::Instant next = start + std::max(pace, 2 * took);
    pool().wait_until(next + took < *end ? next : *end);
  }
}

std::optional<model::Snapshot> Sampler::run_cycle() {
  std::optional<model::Observation> observation = cycler_.observe();
  if (!observation) return std::nullopt;
  surveyor_.serve(*observation);
  surveyor_.await_round();
  return cycler_.advance(history_, std::move(*observation), options_.for_history(options_.interval));
}

}  // namespace tidemark::collect
