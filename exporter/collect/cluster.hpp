// Watches one cluster, on a thread of its own.
#pragma once

#include "collect/latest.hpp"
#include "collect/monitor.hpp"
#include "collect/options.hpp"
#include "collect/prober.hpp"
#include "model/history.hpp"
#include "model/pace.hpp"

namespace tidemark::collect {

class Cluster {
 public:
  explicit Cluster(Options options);
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  // Connects anew. Rates and counters carry on, and the last snapshot stands until the next. For one thread.
  void reconfigure(Options options);

  // Null while the cluster cannot be reached, or when no cycle has finished in time.
  [[nodiscard]] std::shared_ptr<const model::Snapshot> snapshot() const;
  [[nodiscard]] model::Health health() const { return monitor_.health(); }

 private:
  struct Published {
    model::Snapshot snapshot;
    model::Instant expires_at;
  };

  class Run;

  Monitor monitor_;
  Latest<Published> published_;
  model::History history_;
  ProbeHistory probe_history_;
  model::Duration auto_interval_ = model::shortest_auto_interval;
  std::unique_ptr<Run> run_;
};

}  // namespace tidemark::collect
