// Topics' rates, and their sizes and settings between surveys.
#include <algorithm>

#include "model/step.hpp"

namespace tidemark::model {
namespace {

bool any_end_fell(const Ends& ends, std::span<const Partition> partitions) {
  if (partitions.size() < ends.offsets.size()) return true;
  for (std::size_t i = 0; i < ends.offsets.size(); ++i) {
    if (partitions[i].high_watermark && partitions[i].high_watermark < ends.offsets[i]) return true;
  }
  return false;
}

std::optional<double> advance_ends(Ends& ends, std::span<const Partition> partitions, Instant at,
                                   Duration window) {
  if (!std::ranges::all_of(partitions, [](const Partition& one) { return one.high_watermark.has_value(); })) {
    return std::nullopt;
  }
  ends.offsets.resize(partitions.size());
  double growth = 0;
  for (std::size_t i = 0; i < partitions.size(); ++i) {
    // A partition that was added since the last cycle began at 0.
    const Offset end = partitions[i].high_watermark.value_or(0);
    growth += static_cast<double>(std::max<Offset>(end - ends.offsets[i].value_or(0), 0));
    ends.offsets[i] = end;
  }
  ends.growth.add(at, growth, window);
  return ends.growth.rate(window);
}

template <class Value>
const Value* surveyed(const std::shared_ptr<const Survey<Value>>& survey, const Topic& topic) {
  if (!survey) return nullptr;
  const auto found = survey->topics.find(topic.name);
  return found != survey->topics.end() && found->second.id == topic.id ? &found->second.value : nullptr;
}

template <class Value>
Value unexpired(const Dated<Value>& dated, const Step& step) {
  return step.now - dated.at <= step.rules.survey_lifetime ? dated.value : Value{};
}

TopicHistory& history_of(History& history, const Topic& topic, std::span<const Partition> partitions) {
  TopicHistory& known = history.topics[topic.name];
  // Without an id, offsets that fall are the only sign that the topic was made anew.
  const bool recreated =
      known.id != topic.id || (topic.id == TopicId{} && any_end_fell(known.ends, partitions));
  if (known.incarnation == 0 || recreated) known = {.id = topic.id, .incarnation = ++history.incarnations};
  known.seen_in_cycle = history.cycle;
  known.earlier_starts.resize(partitions.size());
  return known;
}

Offset marker_allowance(const Topic& topic, const Step& step) {
  const auto& declared = step.rules.policies.marker_allowances;
  if (const auto found = declared.find(topic.name); found != declared.end()) return found->second;
  return step.rules.time_lag.marker_allowance.value_or(step.observation.may_have_transactions ? 1 : 0);
}

}  // namespace

void advance_topics(Step& step) {
  const Observation& observation = step.observation;
  for (const Topic& topic : step.snapshot.layout.topics) {
    const auto partitions = step.snapshot.layout.partitions_of(topic);
    TopicHistory& known = history_of(step.history, topic, partitions);
    if (const TopicSize* size = surveyed(observation.sizes, topic)) {
      if (size->leader_bytes) known.leader_bytes = {size->leader_bytes, observation.sizes->at};
      if (size->disk_bytes) known.disk_bytes = {size->disk_bytes, observation.sizes->at};
    }
    if (const TopicSettings* settings = surveyed(observation.settings, topic)) {
      known.settings = {*settings, observation.settings->at};
    }
    step.snapshot.topics.push_back({
        .messages_per_second =
            advance_ends(known.ends, partitions, observation.offsets_at, step.rules.rate_window),
        .size = {unexpired(known.leader_bytes, step), unexpired(known.disk_bytes, step)},
        .settings = unexpired(known.settings, step),
        .marker_allowance = marker_allowance(topic, step),
    });
    step.topics.push_back(&known);
  }
  std::erase_if(step.history.topics,
                [&](const auto& entry) { return entry.second.seen_in_cycle != step.history.cycle; });
}

}  // namespace tidemark::model
