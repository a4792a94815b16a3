// Collects log sizes, topic settings and ACLs on a thread and connections of its own, so that they delay no
// offset.
#pragma once

#include <condition_variable>
#include <thread>

#include "collect/latest.hpp"
#include "collect/monitor.hpp"
#include "collect/options.hpp"

namespace tidemark::collect {

class Surveyor {
 public:
  // Both must outlive it.
  Surveyor(const Options& options, Monitor& monitor);

  // Called by each cycle. Starts a round on this layout if one is due or a broker has returned, and adds
  // the latest results.
  void serve(model::Observation& observation);
  // Returns when no round is under way.
  void await_round();
  // Called by a cycle that did not reach the cluster.
  void note_unreachable();
  void request_stop() { thread_.request_stop(); }

 private:
  bool has_a_broker_returned();
  void run(const std::stop_token& stop);
  void survey(const model::Layout& layout, broker::Pool& pool, const std::stop_token& stop);
  // Runs a collector that makes its calls through librdkafka, to the broker that it is given.
  void run_with_admin(model::Collector collector, model::ApiKey api, const model::Layout& layout,
                      const std::stop_token& stop,
                      const std::function<void(model::BrokerId, model::Faults&)>& round);
  // With whether each is needed.
  [[nodiscard]] std::array<std::pair<model::Collector, bool>, 3> collectors() const;

  const Options& options_;
  Monitor& monitor_;
  Latest<model::Survey<model::TopicSize>> sizes_;
  Latest<model::Survey<model::TopicSettings>> settings_;
  Latest<model::RightsSurvey> rights_;
  std::optional<rdkafka::Admin> admin_;
  model::Address admin_address_;
  // As the last cycle found them.
  std::map<model::BrokerId, bool> brokers_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  // Set while a round is asked for or under way.
  std::shared_ptr<const model::Layout> layout_;
  std::optional<model::Instant> started_at_;
  bool is_due_ = false;
  model::Instant next_early_round_;
  std::jthread thread_;
};

}  // namespace tidemark::collect
