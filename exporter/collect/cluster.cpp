#include "collect/cluster.hpp"

#include <spdlog/spdlog.h>

#include <random>

#include "collect/cycle.hpp"
#include "model/text.hpp"

namespace tidemark::collect {
namespace {

using model::Clock;

// Between a half and one and a half times the interval, so that cycles do not keep step with auto-commits.
model::Duration jittered(model::Duration interval) {
  std::random_device random;
  return interval / 2 +
         model::Duration(std::uniform_int_distribution<model::Duration::rep>(0, interval.count())(random));
}

void announce(const model::Observation& observation) {
  const model::Layout& layout = observation.layout;
  spdlog::info("watching {}: {} brokers, {} topics, {} groups", model::named("cluster", layout.cluster_id),
               layout.brokers.size(), layout.topics.size(), observation.groups.size());
  if (layout.visible_topics == 0)
    spdlog::info("no topic is visible; if there are any, grant Describe on them to the exporter's user");
}

}  // namespace

Cluster::Cluster(Options options)
    : options_(std::move(options)), monitor_(stop_.get_token()), surveyor_(options_, monitor_) {
  monitor_.update([&](model::Health& health) { health.cluster = options_.name.value_or(""); });
  thread_ = std::jthread([this] { run(); });
}

Cluster::~Cluster() {
  stop_.request_stop();
  surveyor_.request_stop();
}

std::shared_ptr<const model::Snapshot> Cluster::snapshot() const {
  const auto published = published_.get();
  if (!published || Clock::now() > published->expires_at) return nullptr;
  return {published, &published->snapshot};
}

model::Snapshot Cluster::advance(model::History& history, model::Observation observation, LookUps& look_ups) {
  const model::Rules rules = options_.for_history();
  if (!options_.needs.has(model::Need::time_lag))
    return model::advance(history, std::move(observation), rules, Clock::now());
  const model::Layout layout = observation.layout;
  model::Snapshot snapshot;
  monitor_.run(model::Collector::time_lag, [&](model::Faults& faults) {
    const model::LookUpService service = look_ups.service(layout, faults);
    snapshot = model::advance(history, std::move(observation), rules, Clock::now(), &service);
  });
  monitor_.update([&](model::Health& health) { health.look_ups = look_ups.sent(); });
  return snapshot;
}

void Cluster::run() {
  broker::Pool pool(options_.for_pool(), monitor_.request_observer(), stop_.get_token());
  const std::unique_ptr<Source> source =
      options_.source == SourceKind::native
          ? make_native_source(pool)
          : make_librdkafka_source(pool, options_, monitor_.request_observer(), stop_.get_token());
  LookUps look_ups(pool);
  // Long enough for a late cycle that also waits out a hung broker.
  const model::Duration snapshot_lifetime = 3 * options_.interval + 2 * options_.timeout;
  model::History history;

  while (!stop_.stop_requested()) {
    const model::Instant next_cycle = Clock::now() + jittered(options_.interval);
    std::optional<model::Observation> observation = observe(*source, options_, monitor_);
    if (stop_.stop_requested()) break;
    if (observation) {
      if (!published_.get()) announce(*observation);
      surveyor_.serve(*observation);
      model::Snapshot snapshot = advance(history, std::move(*observation), look_ups);
      snapshot.cluster = options_.name.value_or(snapshot.layout.cluster_id);
      published_.set(std::make_shared<const Published>(
          Published{std::move(snapshot), Clock::now() + snapshot_lifetime}));
    } else {
      published_.set(nullptr);
      surveyor_.note_unreachable();
      if (options_.needs.has(model::Need::time_lag)) monitor_.skip(model::Collector::time_lag);
    }
    // A cluster that is slow to answer still gets a rest.
    pool.wait_until(std::max(next_cycle, Clock::now() + options_.interval / 4));
  }
}

}  // namespace tidemark::collect
