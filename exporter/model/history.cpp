#include "model/history.hpp"

#include <algorithm>
#include <utility>

namespace tidemark::model {
namespace {

// How long a group is remembered while listings fail. A failed listing is not a deletion.
constexpr auto unlisted_group_lifetime = std::chrono::minutes(15);

bool any_end_fell(const Progress& ends, std::span<const Partition> partitions) {
  if (partitions.size() < ends.offsets.size()) return true;
  for (std::size_t i = 0; i < ends.offsets.size(); ++i) {
    if (partitions[i].high_watermark && partitions[i].high_watermark < ends.offsets[i]) return true;
  }
  return false;
}

std::optional<double> advance_ends(Progress& ends, std::span<const Partition> partitions, Instant at,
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
Value unexpired(const Dated<Value>& dated, const Rules& rules, Instant now) {
  return now - dated.at <= rules.survey_lifetime ? dated.value : Value{};
}

TopicHistory& history_of(History& history, const Topic& topic, std::span<const Partition> partitions) {
  TopicHistory& known = history.topics[topic.name];
  // Without an id, offsets that fall are the only sign that the topic was made anew.
  const bool recreated =
      known.id != topic.id || (topic.id == TopicId{} && any_end_fell(known.ends, partitions));
  if (known.incarnation == 0 || recreated) known = {.id = topic.id, .incarnation = ++history.incarnations};
  known.seen_in_cycle = history.cycle;
  return known;
}

// Returns each topic's incarnation.
std::vector<std::uint64_t> advance_topics(History& history, const Observation& observation,
                                          const Rules& rules, Instant now, Snapshot& snapshot) {
  std::vector<std::uint64_t> incarnations;
  for (const Topic& topic : snapshot.layout.topics) {
    const auto partitions = snapshot.layout.partitions_of(topic);
    TopicHistory& known = history_of(history, topic, partitions);
    if (const TopicSize* size = surveyed(observation.sizes, topic)) {
      if (size->leader_bytes) known.leader_bytes = {size->leader_bytes, observation.sizes->at};
      if (size->disk_bytes) known.disk_bytes = {size->disk_bytes, observation.sizes->at};
    }
    if (const TopicSettings* settings = surveyed(observation.settings, topic)) {
      known.settings = {*settings, observation.settings->at};
    }
    snapshot.topics.push_back({
        .messages_per_second =
            advance_ends(known.ends, partitions, observation.offsets_at, rules.rate_window),
        .size = {unexpired(known.leader_bytes, rules, now), unexpired(known.disk_bytes, rules, now)},
        .settings = unexpired(known.settings, rules, now),
    });
    incarnations.push_back(known.incarnation);
  }
  std::erase_if(history.topics,
                [&](const auto& entry) { return entry.second.seen_in_cycle != history.cycle; });
  return incarnations;
}

// A first commit, a rewind and a commit past the end say nothing of how much was read, and add nothing.
double commit_growth(Progress& progress, const Snapshot& snapshot, const Subscription& subscription) {
  const Topic& topic = snapshot.layout.topics[subscription.topic];
  std::vector<std::optional<Offset>> offsets(topic.partition_count);
  progress.offsets.resize(topic.partition_count);
  double growth = 0;
  for (const Commit& commit : snapshot.commits_of(subscription)) {
    const auto& end = snapshot.layout.partitions[commit.partition].high_watermark;
    if (end && commit.offset > *end) continue;
    const Index number = commit.partition - topic.first_partition;
    const Offset before = progress.offsets[number].value_or(commit.offset);
    growth += static_cast<double>(std::max<Offset>(commit.offset - before, 0));
    offsets[number] = commit.offset;
  }
  progress.offsets = std::move(offsets);
  return growth;
}

// Appends the commits of the group added last, with a subscription for each topic among them.
void add_subscriptions(Snapshot& snapshot, std::vector<Commit>& commits) {
  std::ranges::sort(commits, {}, &Commit::partition);
  Index end_of_topic = 0;
  for (const Commit& commit : commits) {
    if (commit.partition >= end_of_topic) {
      const Topic& topic = snapshot.layout.topic_of(commit.partition);
      end_of_topic = topic.first_partition + topic.partition_count;
      snapshot.subscriptions.push_back({.group = static_cast<Index>(snapshot.groups.size() - 1),
                                        .topic = static_cast<Index>(&topic - snapshot.layout.topics.data()),
                                        .first_commit = static_cast<Index>(snapshot.commits.size())});
    } else if (commit.partition == snapshot.commits.back().partition) {
      continue;
    }
    snapshot.commits.push_back(commit);
    ++snapshot.subscriptions.back().commit_count;
  }
}

void advance_groups(History& history, Observation& observation, std::span<const std::uint64_t> incarnations,
                    const Rules& rules, Instant now, Snapshot& snapshot) {
  for (Group& group : observation.groups) {
    GroupHistory& known = history.groups[group.name];
    known.seen_at = now;
    known.seen_in_cycle = history.cycle;
    snapshot.groups.push_back({group.name, group.members});
    if (!group.commits) continue;

    const std::size_t first = snapshot.subscriptions.size();
    add_subscriptions(snapshot, *group.commits);
    auto earlier = std::exchange(known.commits, {});
    for (Subscription& subscription : std::span(snapshot.subscriptions).subspan(first)) {
      const std::uint64_t incarnation = incarnations[subscription.topic];
      known.commits.insert(earlier.extract(incarnation));
      Progress& progress = known.commits[incarnation];
      const double growth = commit_growth(progress, snapshot, subscription);
      progress.growth.add(observation.commits_at, growth, rules.rate_window);
      subscription.consumed_per_second = progress.growth.rate(rules.rate_window);
    }
  }
  std::erase_if(history.groups, [&](const auto& entry) {
    const GroupHistory& known = entry.second;
    return known.seen_in_cycle != history.cycle &&
           (observation.every_group_listed || now - known.seen_at > unlisted_group_lifetime);
  });
}

// Whole groups go, from the end of the alphabet, so that the same ones are shown from cycle to cycle.
void mark_groups_over_limit(Snapshot& snapshot, std::span<const Group> groups, std::size_t limit) {
  std::vector<std::size_t> pairs(groups.size());
  std::size_t total = 0;
  for (const Subscription& subscription : snapshot.subscriptions) {
    const Index count = snapshot.layout.topics[subscription.topic].partition_count;
    pairs[subscription.group] += count;
    total += count;
  }
  for (std::size_t i = groups.size(); i-- > 0 && total > limit;) {
    if (groups[i].declared || pairs[i] == 0) continue;
    snapshot.groups[i].over_limit = true;
    total -= pairs[i];
  }
}

}  // namespace

Snapshot advance(History& history, Observation observation, const Rules& rules, Instant now) {
  if (history.cluster_id != observation.layout.cluster_id)
    history = {.cluster_id = observation.layout.cluster_id};
  ++history.cycle;

  Snapshot snapshot{.layout = std::move(observation.layout)};
  const auto incarnations = advance_topics(history, observation, rules, now, snapshot);
  advance_groups(history, observation, incarnations, rules, now, snapshot);
  mark_groups_over_limit(snapshot, observation.groups, rules.max_group_partitions);
  return snapshot;
}

}  // namespace tidemark::model
