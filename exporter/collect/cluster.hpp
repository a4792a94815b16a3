// Watches one cluster, on a thread of its own.
#pragma once

#include <thread>

#include "collect/look_ups.hpp"
#include "collect/surveyor.hpp"
#include "model/history.hpp"

namespace tidemark::collect {

class Cluster {
 public:
  explicit Cluster(Options options);
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  // Null while the cluster cannot be reached, or when no cycle has finished in time.
  [[nodiscard]] std::shared_ptr<const model::Snapshot> snapshot() const;
  [[nodiscard]] model::Health health() const { return monitor_.health(); }

 private:
  struct Published {
    model::Snapshot snapshot;
    model::Instant expires_at;
  };

  void run();
  model::Snapshot advance(model::History& history, model::Observation observation, LookUps& look_ups);

  const Options options_;
  std::stop_source stop_;
  Monitor monitor_;
  Latest<Published> published_;
  Surveyor surveyor_;
  std::jthread thread_;
};

}  // namespace tidemark::collect
