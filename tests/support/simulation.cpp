#include "support/simulation.hpp"

#include <algorithm>
#include <stdexcept>

#include "support/observations.hpp"

namespace tidemark::test {

using model::Need;
using std::chrono::milliseconds;

Offset SimulatedLog::end_at(Millis time) const {
  return std::ranges::upper_bound(records_, time, {}, &Record::arrival) - records_.begin();
}

Millis SimulatedLog::running_maximum(Offset offset) const {
  Millis maximum = -1;
  for (auto record = records_.begin() + start; record != records_.end(); ++record) {
    if (record->is_compacted) continue;
    maximum = std::max(maximum, record->stamp);
    if (record - records_.begin() >= offset) break;
  }
  return maximum;
}

const std::vector<Millis>& SimulatedLog::maxima() {
  while (maxima_.size() < records_.size())
    maxima_.push_back(std::max(maxima_.empty() ? -1 : maxima_.back(), records_[maxima_.size()].stamp));
  return maxima_;
}

model::Finding SimulatedLog::answer(const model::Probe& probe, Millis now) {
  const Offset end = end_at(now);
  if (probe.kind == model::Probe::Kind::local_start) return {std::max(local_start, start)};
  if (probe.kind == model::Probe::Kind::max_timestamp)
    return {0, maxima().at(static_cast<std::size_t>(end - 1))};

  const Offset first_match = std::ranges::lower_bound(maxima(), probe.time) - maxima().begin();
  remote_reads += first_match < local_start ? 1 : 0;
  const Offset last = first_match < first_segment_end ? std::min(first_segment_end, end) : end;
  for (Offset offset = std::max(first_match, start); offset < last; ++offset) {
    if (!at(offset).is_compacted && at(offset).stamp >= probe.time) return {offset, at(offset).stamp};
  }
  return {};
}

Simulation::Simulation(std::size_t partitions) : logs(partitions) {
  rules.needs = {Need::time_lag, Need::time_lag_floors};
  rules.policies.of_group = [this](std::string_view group) {
    const auto found = policies_.find(group);
    return found == policies_.end() ? nullptr : &found->second;
  };
  brokers = {.ask =
                 [this](std::span<const model::LookUp> round) {
                   std::vector<model::LookUp> answered(round.begin(), round.end());
                   for (model::LookUp& one : answered)
                     one.finding = logs.at(one.partition).answer(one.probe, now);
                   if (!round.empty()) rounds.push_back(answered);
                   return answered;
                 },
             .can_ask = [](model::Index) { return true; },
             .tells_max_timestamp = true,
             .tells_local_start = true};
}

void Simulation::declare(const std::string& group, std::optional<model::Duration> max_lag_time) {
  policies_[group].max_lag_time = max_lag_time;
}

model::Observation Simulation::observe() const {
  std::vector<std::optional<Offset>> ends;
  ends.reserve(logs.size());
  for (model::Index i = 0; i < logs.size(); ++i)
    ends.push_back(leaderless.contains(i) ? std::nullopt : std::optional(logs[i].end_at(now)));
  const model::Instant at{milliseconds(now - epoch) + std::chrono::hours(1)};
  model::Observation observation = orders(at, ends);
  observation.commits_at_wall = std::chrono::system_clock::time_point(milliseconds(now + clock_step));
  observation.may_have_transactions = may_have_transactions;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (ends[i]) observation.layout.partitions[i].log_start = logs[i].start;
  }
  if (settings) {
    using Survey = model::Survey<model::TopicSettings>;
    observation.settings = std::make_shared<Survey>(Survey{at, {{"orders", {{1}, *settings}}}});
  }
  observation.groups.clear();
  for (const auto& [name, offsets] : commits) {
    auto& group =
        observation.groups.emplace_back(model::Group{.name = name, .commits = std::vector<model::Commit>()});
    for (const auto& [partition, offset] : offsets) group.commits->push_back({partition, offset});
    if (unanswered.contains(name)) group.commits.reset();
  }
  return observation;
}

const model::Snapshot& Simulation::cycle(Millis pause) {
  now += pause;
  rounds.clear();
  model::Observation observation = observe();
  const model::Instant at = observation.commits_at;
  snapshot = advance(history, std::move(observation), rules, at, &brokers);
  return snapshot;
}

const model::Subscription& Simulation::subscription(const std::string& group) const {
  for (const model::Subscription& one : snapshot.subscriptions) {
    if (snapshot.groups[one.group].name == group) return one;
  }
  throw std::runtime_error("no subscription of " + group);
}

model::TimeLag Simulation::time_lag(const std::string& group) const {
  return subscription(group).time_lag.value();
}

}  // namespace tidemark::test
