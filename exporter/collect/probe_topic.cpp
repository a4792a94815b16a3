#include "collect/probe_topic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"

namespace tidemark::collect {
namespace {

using model::ApiKey;

constexpr std::size_t most_replicas = 3;

rdkafka::NewTopic new_probe_topic(const std::string& name, std::span<const model::Broker> brokers) {
  const std::size_t replicas = std::min(most_replicas, brokers.size());
  // Nothing reads a record later, and one broker's restart must not fail the others' records.
  return {.name = name,
          .settings = {{"cleanup.policy", "delete"},
                       {"retention.ms", "3600000"},
                       {"segment.ms", "3600000"},
                       {"min.insync.replicas", replicas == most_replicas ? "2" : "1"}},
          .placement = place_partitions(brokers, {}, replicas)};
}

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
    return change(rdkafka::create_topics_call({new_probe_topic(probe.topic, layout.brokers)}),
                  ApiKey::create_topics, faults);
  }
  if (layout.partitions.empty()) return;

  const model::Instant now = model::Clock::now();
  coverage_.observe(layout, now);
  auto placement = place_partitions(layout.brokers, layout.partitions, layout.partitions[0].replicas);
  std::erase_if(placement, [&](const auto& holders) { return !coverage_.is_left_out(holders.front(), now); });
  if (!placement.empty() && probe.may_create) {
    return change(rdkafka::add_partitions_call(probe.topic, layout.partitions.size(), placement),
                  ApiKey::create_partitions, faults);
  }
  for (const model::Broker& broker : layout.brokers) {
    if (!coverage_.is_left_out(broker.id, now)) continue;
    const bool has_one =
        std::ranges::count(layout.partitions, broker.id, &model::Partition::first_replica) > 0;
    add_fault("LEADER_NOT_AVAILABLE",
              has_one ? fmt::format("is not led by broker {}; elect its preferred leaders", number(broker.id))
                      : fmt::format("has no partition on broker {}; add one, or set probe.create_topic",
                                    number(broker.id)));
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
