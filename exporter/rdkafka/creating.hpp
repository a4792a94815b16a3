// The only calls that change a cluster: they add topics and partitions.
#pragma once

#include "model/probe.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::rdkafka {

// The broker chooses a count that is left at this.
inline constexpr int brokers_default = -1;

struct NewTopic {
  std::string name;
  int partitions = 1;
  int replication_factor = 1;
  Properties settings;
  // In place of the two counts.
  model::Placement placement;
};

AdminCall create_topics_call(std::vector<NewTopic> topics);
AdminCall add_partitions_call(std::string topic, std::size_t existing, model::Placement placement);

struct TopicOutcome {
  std::string topic;
  rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  // In the broker's words.
  std::string reason;
};

// Of either call. One that failed as a whole gives one outcome, without a topic.
std::vector<TopicOutcome> outcomes_of(const Event& event);

// A topic that exists is left as it is. Throws std::runtime_error.
void create_topics(Admin& admin, std::span<const NewTopic> topics);

}  // namespace tidemark::rdkafka
