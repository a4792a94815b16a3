#include "collect/cluster.hpp"

#include <spdlog/spdlog.h>

#include <random>

#include "collect/cycle.hpp"
#include "model/history.hpp"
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

void Cluster::run() {
  const auto make_source =
      options_.source == SourceKind::native ? make_native_source : make_librdkafka_source;
  const std::unique_ptr<Source> source =
      make_source(options_, monitor_.request_observer(), stop_.get_token());
  const model::Rules rules{.rate_window = options_.rate_window,
                           .survey_lifetime = 3 * std::max(options_.slow_interval, options_.interval),
                           .max_group_partitions = options_.max_group_partitions};
  // Long enough for a late cycle that also waits out a hung broker.
  const model::Duration snapshot_lifetime = 3 * options_.interval + 2 * options_.timeout;
  model::History history;

  while (!stop_.stop_requested()) {
    const model::Instant next_cycle = Clock::now() + jittered(options_.interval);
    std::optional<model::Observation> observation = observe(*source, options_, monitor_);
    if (stop_.stop_requested()) break;
    if (observation) {
      const model::Layout& layout = observation->layout;
      if (!published_.get()) {
        spdlog::info("watching {}: {} brokers, {} topics, {} groups",
                     model::named("cluster", layout.cluster_id), layout.brokers.size(), layout.topics.size(),
                     observation->groups.size());
        if (layout.visible_topics == 0) {
          spdlog::info(
              "no topic is visible; if there are any, grant Describe on them to the exporter's user");
        }
      }
      surveyor_.serve(*observation);
      model::Snapshot snapshot = model::advance(history, std::move(*observation), rules, Clock::now());
      snapshot.cluster = options_.name.value_or(snapshot.layout.cluster_id);
      published_.set(std::make_shared<const Published>(
          Published{std::move(snapshot), Clock::now() + snapshot_lifetime}));
    } else {
      published_.set(nullptr);
      surveyor_.note_unreachable();
    }
    // A cluster that is slow to answer still gets a rest.
    source->wait_until(std::max(next_cycle, Clock::now() + options_.interval / 4));
  }
}

}  // namespace tidemark::collect
