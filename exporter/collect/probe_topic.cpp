#include "collect/probe_topic.hpp"

#include <fmt/core.h>

#include "model/text.hpp"

namespace tidemark::collect {
namespace {

using model::ApiKey;

constexpr std::size_t most_replicas = 3;

// Nothing reads a record later, so the log is kept short.
const rdkafka::Properties topic_settings{
    {"cleanup.policy", "delete"}, {"retention.ms", "3600000"}, {"segment.ms", "3600000"}};

}  // namespace

void ProbeTopic::tend(const wire::NamedTopics& told, model::Faults& faults) {
  const ProbeOptions& probe = options_.probe;
  const model::Layout& layout = told.layout;
  const std::string subject = model::named("the probe's topic", probe.topic);
  const auto add_fault = [&](const char* error, std::string_view problem) {
    faults.push_back({ApiKey::metadata, {error, fmt::format("{} {}", subject, problem)}});
  };

  if (told.is_missing(probe.topic)) {
    if (!probe.may_create)
      return add_fault("UNKNOWN_TOPIC_OR_PARTITION", "does not exist; create it, or set probe.create_topic");
    const auto placement =
        place_partitions(layout.brokers, {}, std::min(most_replicas, layout.brokers.size()));
    return change(rdkafka::create_topics_call(
                      {{.name = probe.topic, .settings = topic_settings, .placement = placement}}),
                  ApiKey::create_topics, faults);
  }
  if (layout.partitions.empty()) return;

  const auto placement = place_partitions(layout.brokers, layout.partitions, layout.partitions[0].replicas);
  if (!placement.empty() && probe.may_create) {
    return change(rdkafka::add_partitions_call(probe.topic, layout.partitions.size(), placement),
                  ApiKey::create_partitions, faults);
  }
  const auto probed = choose_partitions(layout.partitions);
  for (const std::vector<model::BrokerId>& holders : placement) {
    if (probed.contains(holders.front())) continue;
    add_fault("UNKNOWN_TOPIC_OR_PARTITION",
              fmt::format("has no partition on broker {}; add one, or set probe.create_topic",
                          number(holders.front())));
  }
  under_way_.reset();
  admin_.reset();
  refusal_.reset();
}

void ProbeTopic::change(const rdkafka::AdminCall& call, ApiKey api, model::Faults& faults) {
  if (!admin_) admin_.emplace(options_.for_librdkafka(), rdkafka::Admin::Use::topics, on_request_);
  if (const rdkafka::Event event{under_way_ ? rd_kafka_queue_poll(under_way_.get(), 0) : nullptr}) {
    take_outcome(event, api);
    under_way_.reset();
    next_attempt_ = model::Clock::now() + options_.slow_interval;
  }
  if (!under_way_ && model::Clock::now() >= next_attempt_) under_way_ = admin_->start(call);
  if (refusal_) faults.push_back(*refusal_);
}

void ProbeTopic::take_outcome(const rdkafka::Event& event, ApiKey api) {
  const std::string subject = model::named("the probe's topic", options_.probe.topic);
  refusal_.reset();
  for (const rdkafka::TopicOutcome& outcome : rdkafka::outcomes_of(event)) {
    // Another replica was first.
    if (outcome.error == RD_KAFKA_RESP_ERR_NO_ERROR ||
        outcome.error == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS ||
        outcome.error == RD_KAFKA_RESP_ERR_INVALID_PARTITIONS)
      continue;
    if (outcome.error < RD_KAFKA_RESP_ERR_UNKNOWN) {
      refusal_ = {api, admin_->explain(outcome.error)};
      continue;
    }
    const bool is_denied = outcome.error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
    const std::string cure =
        is_denied ? "grant Create and Alter on it to the exporter's user" : outcome.reason;
    refusal_ = {api,
                {rd_kafka_err2name(outcome.error),
                 fmt::format("{} cannot be given a partition on each broker: {}; {}", subject,
                             rd_kafka_err2name(outcome.error), cure)}};
  }
}

}  // namespace tidemark::collect
