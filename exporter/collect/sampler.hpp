// Runs a few cycles in the caller's thread, for a command. It never probes.
#pragma once

#include "collect/cycler.hpp"
#include "collect/surveyor.hpp"

namespace tidemark::collect {

class Sampler {
 public:
  explicit Sampler(Options options);

  // Reads the commits now, once more when `span` has passed, and about every `pace` in between. Null if the
  // last cycle did not reach the cluster.
  std::shared_ptr<const model::Snapshot> sample(model::Duration span, model::Duration pace);

  [[nodiscard]] model::Health health() const { return monitor_.health(); }
  broker::Pool& pool() { return cycler_.pool(); }

 private:
  std::optional<model::Snapshot> run_cycle();

  Options options_;
  Monitor monitor_;
  model::History history_;
  Surveyor surveyor_{options_, monitor_};
  Cycler cycler_{options_, options_.for_pool(), monitor_, {}};
};

}  // namespace tidemark::collect
