#include "collect/cluster.hpp"

#include <spdlog/spdlog.h>

#include <random>
#include <utility>

#include "collect/cycler.hpp"
#include "collect/surveyor.hpp"
#include "model/text.hpp"

namespace tidemark::collect {
namespace {

using model::Clock;

// A slow look-up of one broker's name holds up one cycle, for this long.
constexpr auto name_patience = std::chrono::seconds(1);

// Between a half and one and a half times the interval, so that cycles do not keep step with auto-commits.
model::Duration jittered(model::Duration interval) {
  std::random_device random;
  return interval / 2 +
         model::Duration(std::uniform_int_distribution<model::Duration::rep>(0, interval.count())(random));
}

void announce(const model::Observation& observation, const std::string& entry) {
  const model::Layout& layout = observation.layout;
  const std::string cluster = model::named("cluster", entry.empty() ? layout.cluster_id : entry);
  spdlog::info("watching {}: {} brokers, {} topics, {} groups", cluster, layout.brokers.size(),
               layout.topics.size(), observation.groups.size());
  if (layout.visible_topics == 0)
    spdlog::info("{}: no topic is visible; if there are any, grant Describe on them to the exporter's user",
                 cluster);
}

}  // namespace

// The threads and connections for one set of options.
class Cluster::Run {
 public:
  Run(Cluster& cluster, Options options)
      : cluster_(cluster),
        monitor_(cluster.monitor_),
        options_(std::move(options)),
        surveyor_(options_, monitor_) {
    monitor_.begin_run(stop_.get_token(), options_.entry);
    monitor_.update([&](model::Health& health) {
      health.cluster = options_.name.value_or(cluster_.history_.cluster_id);
      health.shard = options_.shard;
      health.interval = interval();
      if (!options_.probes()) health.probe.reset();
    });
    if (!options_.needs.has(model::Need::time_lag)) monitor_.forget(model::Collector::time_lag);
    if (options_.probes()) {
      prober_.emplace(options_, monitor_, cluster_.probe_history_);
    } else {
      monitor_.forget(model::Collector::probe);
    }
    thread_ = std::jthread([this] { run(); });
  }
  ~Run() {
    stop_.request_stop();
    surveyor_.request_stop();
    if (prober_) prober_->request_stop();
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

 private:
  void run() {
    broker::Options connections = options_.for_pool();
    connections.name_patience = name_patience;
    Cycler cycler(options_, std::move(connections), monitor_, stop_.get_token());
    while (!stop_.stop_requested()) {
      const model::Instant start = Clock::now();
      std::optional<model::Observation> observation = cycler.observe();
      if (stop_.stop_requested()) break;
      if (observation) {
        publish(std::move(*observation), start, cycler);
        if (prober_) prober_->look_at_topic(cycler.pool());
      } else {
        cluster_.published_.set(nullptr);
        surveyor_.note_unreachable();
        if (prober_) monitor_.skip(model::Collector::probe);
        if (options_.needs.has(model::Need::time_lag)) monitor_.skip(model::Collector::time_lag);
      }
      // A cluster that is slow to answer still gets a rest.
      cycler.pool().wait_until(std::max(start + jittered(interval()), Clock::now() + interval() / 4));
    }
  }

  [[nodiscard]] model::Duration interval() const {
    return options_.has_auto_interval ? cluster_.auto_interval_ : options_.interval;
  }

  void follow_size(const model::Observation& observation) {
    const model::Duration next = auto_interval(observation, interval());
    if (std::exchange(cluster_.auto_interval_, next) == next) return;
    spdlog::info("{} is asked every {} s, for its size; collect.interval sets another pace",
                 model::named("cluster", options_.name.value_or(observation.layout.cluster_id)),
                 model::in_seconds(next));
    monitor_.update([&](model::Health& health) { health.interval = next; });
  }

  void publish(model::Observation observation, model::Instant start, Cycler& cycler) {
    if (!cluster_.published_.get()) announce(observation, options_.entry);
    if (options_.has_auto_interval) follow_size(observation);
    surveyor_.serve(observation);
    model::Snapshot snapshot =
        cycler.advance(cluster_.history_, std::move(observation), options_.for_history(interval()));
    // Long enough for a late cycle that also waits out a hung broker.
    const model::Duration lifetime = 3 * interval() + 2 * options_.timeout;
    // What a very long cycle read first has grown old meanwhile, as when the process was frozen.
    const model::Instant read_by = std::min(Clock::now(), start + 2 * options_.timeout);
    cluster_.published_.set(
        std::make_shared<const Published>(Published{std::move(snapshot), read_by + lifetime}));
  }

  Cluster& cluster_;
  Monitor& monitor_;
  const Options options_;
  std::stop_source stop_;
  Surveyor surveyor_;
  std::optional<Prober> prober_;
  std::jthread thread_;
};

Cluster::Cluster(Options options) { reconfigure(std::move(options)); }

Cluster::~Cluster() = default;

void Cluster::reconfigure(Options options) {
  run_.reset();
  run_ = std::make_unique<Run>(*this, std::move(options));
}

std::shared_ptr<const model::Snapshot> Cluster::snapshot() const {
  const auto published = published_.get();
  if (!published || Clock::now() > published->expires_at) return nullptr;
  return {published, &published->snapshot};
}

}  // namespace tidemark::collect
