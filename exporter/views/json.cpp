#include "views/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "model/diagnosis.hpp"
#include "model/text.hpp"

namespace tidemark::views {
namespace {

using Json = nlohmann::ordered_json;
using model::to_text;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

// To a thousandth, and without a fraction if it is whole.
Json figure(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  const double rounded = std::round(*value * 1000) / 1000;
  return rounded == std::floor(rounded) && rounded < 1e18 ? Json(static_cast<std::int64_t>(rounded))
                                                          : Json(rounded);
}

std::string dump(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

void add_lag(Json& object, const model::Lag& lag) {
  object["standing"] = name(lag.standing);
  object["lag_records"] = figure(lag.records);
  object["lag_seconds"] = lag.time ? figure(lag.time->least) : Json();
  object["lag_seconds_at_most"] = lag.time ? figure(lag.time->most) : Json();
  object["produced_per_second"] = figure(lag.produced_per_second);
  object["consumed_per_second"] = figure(lag.consumed_per_second);
  object["catches_up"] = lag.catch_up_seconds ? Json(std::isfinite(*lag.catch_up_seconds)) : Json();
  object["catch_up_seconds"] = figure(lag.catch_up_seconds);
}

Json partitions_as_json(const model::RankedGroup& group, const model::Subscription& subscription) {
  Json list = Json::array();
  for (const model::PartitionStanding& one : rank_partitions(group, subscription)) {
    list.push_back({{"partition", one.number},
                    {"lag_records", or_null(one.records)},
                    {"lag_seconds", figure(one.seconds)},
                    {"stalled_seconds", one.records ? figure(one.stalled_seconds) : Json()},
                    {"committed", or_null(one.committed)},
                    {"high_watermark", or_null(one.high_watermark)},
                    {"client_id", one.owner != nullptr ? Json(to_text(one.owner->client_id)) : Json()},
                    {"host", one.owner != nullptr ? Json(to_text(one.owner->host)) : Json()}});
  }
  return list;
}

Json group_as_json(const model::RankedGroup& group, bool with_partitions) {
  const auto& membership = group.facts->membership;
  const model::GroupPolicy policy = group.policy != nullptr ? *group.policy : model::GroupPolicy{};
  Json object{
      {"cluster", to_text(group.snapshot->cluster)},
      {"name", to_text(group.facts->name)},
      {"type", name(group.facts->type)},
      {"state", membership ? Json(name(membership->state)) : Json()},
      {"members", membership ? Json(membership->members) : Json()},
      {"max_lag_records", or_null(policy.max_lag)},
      {"max_lag_seconds", policy.max_lag_time ? figure(model::in_seconds(*policy.max_lag_time)) : Json()},
      {"alert", policy.alert}};
  add_lag(object, group.lag);
  object["diagnosis"] = Json::array();
  for (const model::Suspicion& one : model::diagnose(group))
    object["diagnosis"].push_back(
        {{"cause", name(one.cause)}, {"text", one.text}, {"runbook", runbook_for(one.cause)}});
  object["topics"] = Json::array();
  for (const model::RankedTopic& one : rank_topics(group)) {
    Json topic{{"name", to_text(one.topic->name)}};
    add_lag(topic, one.lag);
    if (with_partitions) topic["partitions"] = partitions_as_json(group, *one.subscription);
    object["topics"].push_back(std::move(topic));
  }
  return object;
}

}  // namespace

std::string groups_as_json(const Status& status, std::span<const model::RankedGroup> groups,
                           bool with_partitions) {
  Json clusters = Json::array();
  for (const model::Health& health : status.clusters) {
    const model::Snapshot* snapshot = status.snapshot_of(health);
    clusters.push_back(
        {{"name", to_text(health.cluster)},
         {"up", health.up},
         {"age_seconds",
          snapshot != nullptr ? figure(model::in_seconds(status.now - snapshot->taken_at)) : Json()},
         {"problems", problems_of(status, health)}});
  }
  // Group by group, since one tree of them all would take many times the memory of its text.
  std::string text = R"({"clusters":)" + dump(clusters) + R"(,"groups":[)";
  for (const model::RankedGroup& group : groups) {
    if (&group != groups.data()) text += ',';
    text += dump(group_as_json(group, with_partitions));
  }
  return text + "]}";
}

}  // namespace tidemark::views
