// Sends a record through each broker and reads it back, on a thread of its own.
#pragma once

#include <condition_variable>
#include <thread>

#include "collect/monitor.hpp"
#include "collect/probe_topic.hpp"
#include "rdkafka/probe_clients.hpp"

namespace tidemark::collect {

// What outlives a reload.
struct ProbeHistory {
  std::string cluster_id;
  std::string topic;
  model::ProbeTracker tracker;
  model::OwnCounters counters;
};

class Prober {
 public:
  // All three must outlive it.
  Prober(const Options& options, Monitor& monitor, ProbeHistory& history);

  // Called by each cycle that reaches the cluster. In between, and in an outage, the last leaders stand.
  void look_at_topic(broker::Pool& pool);
  void request_stop() { thread_.request_stop(); }

 private:
  struct Sighting {
    std::optional<wire::NamedTopics> told;
    model::Faults faults;
  };
  // What librdkafka's clients are slow to learn a change of.
  using Shape = std::pair<model::TopicId, model::Index>;

  void run(const std::stop_token& stop);
  void follow(Sighting sighting);
  void send_round();
  void take_news();
  void publish();
  void wake();
  void count(model::Measure measure, std::string subject, double amount);
  void note_error(model::ApiKey api, rd_kafka_resp_err_t error);

  const Options& options_;
  Monitor& monitor_;
  ProbeHistory& history_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Sighting> sighting_;
  bool has_news_ = false;

  // The thread's own.
  ProbeTopic topic_;
  std::optional<Shape> seen_shape_;
  std::optional<Shape> clients_shape_;
  std::map<model::BrokerId, std::int32_t> partitions_;
  // What keeps the probe itself from producing or fetching. Each stands until that succeeds.
  std::map<model::ApiKey, model::Failure> obstacles_;
  std::optional<rdkafka::ProbeClients> clients_;
  std::jthread thread_;
};

}  // namespace tidemark::collect
