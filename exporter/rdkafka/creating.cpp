#include "rdkafka/creating.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "model/text.hpp"

namespace tidemark::rdkafka {
namespace {

template <class Request, class SetReplicas>
void place(Request* request, const model::Placement& placement, SetReplicas set_replicas) {
  std::int32_t position = 0;
  for (const std::vector<model::BrokerId>& holders : placement) {
    std::vector<std::int32_t> ids(holders.size());
    std::ranges::transform(holders, ids.begin(), model::number);
    set_replicas(request, position++, ids.data(), ids.size(), nullptr, 0);
  }
}

rd_kafka_NewTopic_t* request_for(const NewTopic& topic) {
  const bool is_placed = !topic.placement.empty();
  rd_kafka_NewTopic_t* request = rd_kafka_NewTopic_new(
      topic.name.c_str(), is_placed ? static_cast<int>(topic.placement.size()) : topic.partitions,
      is_placed ? brokers_default : topic.replication_factor, nullptr, 0);
  if (request == nullptr)
    throw std::runtime_error(model::named("topic", topic.name) + ": librdkafka does not take its counts");
  place(request, topic.placement, rd_kafka_NewTopic_set_replica_assignment);
  for (const auto& [key, value] : topic.settings)
    rd_kafka_NewTopic_set_config(request, key.c_str(), value.c_str());
  return request;
}

}  // namespace

AdminCall create_topics_call(std::vector<NewTopic> topics) {
  return {std::nullopt,
          [topics = std::move(topics)](rd_kafka_t* client, const auto* options, rd_kafka_queue_t* queue) {
            std::vector<rd_kafka_NewTopic_t*> requests(topics.size());
            std::ranges::transform(topics, requests.begin(), request_for);
            rd_kafka_CreateTopics(client, requests.data(), requests.size(), options, queue);
            rd_kafka_NewTopic_destroy_array(requests.data(), requests.size());
          }};
}

AdminCall add_partitions_call(std::string topic, std::size_t existing, model::Placement placement) {
  return {std::nullopt, [existing, topic = std::move(topic), placement = std::move(placement)](
                            rd_kafka_t* client, const auto* options, rd_kafka_queue_t* queue) {
            rd_kafka_NewPartitions_t* request =
                rd_kafka_NewPartitions_new(topic.c_str(), existing + placement.size(), nullptr, 0);
            place(request, placement, rd_kafka_NewPartitions_set_replica_assignment);
            rd_kafka_CreatePartitions(client, &request, 1, options, queue);
            rd_kafka_NewPartitions_destroy(request);
          }};
}

std::vector<TopicOutcome> outcomes_of(const Event& event) {
  if (const auto error = rd_kafka_event_error(event.get()); error != RD_KAFKA_RESP_ERR_NO_ERROR)
    return {{"", error, rd_kafka_event_error_string(event.get())}};
  std::size_t count = 0;
  const rd_kafka_topic_result_t** results =
      rd_kafka_event_CreateTopics_result(event.get()) != nullptr
          ? rd_kafka_CreateTopics_result_topics(event.get(), &count)
          : rd_kafka_CreatePartitions_result_topics(event.get(), &count);
  std::vector<TopicOutcome> outcomes;
  for (const rd_kafka_topic_result_t* result : std::span(results, count)) {
    const rd_kafka_resp_err_t error = rd_kafka_topic_result_error(result);
    const char* reason = rd_kafka_topic_result_error_string(result);
    outcomes.push_back(
        {rd_kafka_topic_result_name(result), error, reason != nullptr ? reason : rd_kafka_err2str(error)});
  }
  return outcomes;
}

void create_topics(Admin& admin, std::span<const NewTopic> topics) {
  const auto results = admin.run({create_topics_call({topics.begin(), topics.end()})});
  if (!results.front()) throw std::runtime_error(results.front().failure().message);
  for (const TopicOutcome& outcome : outcomes_of(*results.front())) {
    if (outcome.error != RD_KAFKA_RESP_ERR_NO_ERROR &&
        outcome.error != RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
      throw std::runtime_error(
          fmt::format("cannot create {}: {}", model::named("topic", outcome.topic), outcome.reason));
  }
}

}  // namespace tidemark::rdkafka
