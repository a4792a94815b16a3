// The connections and steps of a cluster's cycles, for the daemon and the commands. For one thread.
#pragma once

#include "collect/look_ups.hpp"
#include "collect/monitor.hpp"
#include "collect/source.hpp"
#include "model/history.hpp"

namespace tidemark::collect {

class Cycler {
 public:
  // `options` and `monitor` must outlive it.
  Cycler(const Options& options, broker::Options connections, Monitor& monitor, const std::stop_token& stop);

  // None when the cluster gave no metadata.
  std::optional<model::Observation> observe();
  // Makes the look-ups that time lag needs.
  model::Snapshot advance(model::History& history, model::Observation observation, const model::Rules& rules);

  broker::Pool& pool() { return pool_; }

 private:
  const Options& options_;
  Monitor& monitor_;
  broker::Pool pool_;
  std::unique_ptr<Source> source_;
  LookUps look_ups_{pool_};
};

}  // namespace tidemark::collect
