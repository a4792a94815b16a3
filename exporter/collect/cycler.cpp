#include "collect/cycler.hpp"

#include "collect/cycle.hpp"

namespace tidemark::collect {

Cycler::Cycler(const Options& options, broker::Options connections, Monitor& monitor,
               const std::stop_token& stop)
    : options_(options),
      monitor_(monitor),
      pool_(std::move(connections), monitor.request_observer(), stop),
      source_(options.source == SourceKind::native
                  ? make_native_source(pool_)
                  : make_librdkafka_source(pool_, options, monitor.request_observer(), stop)) {}

std::optional<model::Observation> Cycler::observe() { return collect::observe(*source_, options_, monitor_); }

model::Snapshot Cycler::advance(model::History& history, model::Observation observation,
                                const model::Rules& rules) {
  model::Snapshot snapshot;
  if (options_.needs.has(model::Need::time_lag)) {
    const model::Layout layout = observation.layout;
    monitor_.run(model::Collector::time_lag, [&](model::Faults& faults) {
      const model::LookUpService service = look_ups_.service(layout, faults);
      snapshot = model::advance(history, std::move(observation), rules, model::Clock::now(), &service);
    });
    monitor_.update([&](model::Health& health) { health.look_ups += look_ups_.take_count(); });
  } else {
    snapshot = model::advance(history, std::move(observation), rules, model::Clock::now());
  }
  snapshot.cluster = options_.name.value_or(snapshot.layout.cluster_id);
  return snapshot;
}

}  // namespace tidemark::collect
