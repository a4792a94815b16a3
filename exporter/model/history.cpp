#include "model/history.hpp"

#include "model/step.hpp"

namespace tidemark::model {
namespace {

void remember_starts(const Step& step) {
  const Layout& layout = step.snapshot.layout;
  for (std::size_t i = 0; i < layout.topics.size(); ++i) {
    auto& starts = step.topics[i]->earlier_starts;
    starts.clear();
    for (const Partition& partition : layout.partitions_of(layout.topics[i]))
      starts.push_back(partition.log_start);
  }
}

}  // namespace

Snapshot advance(History& history, Observation observation, const Rules& rules, Instant now,
                 const LookUpService* look_ups) {
  if (history.cluster_id != observation.layout.cluster_id)
    history = {.cluster_id = observation.layout.cluster_id};
  if (++history.cycle == 1) history.began_at = observation.commits_at;

  Step step{history,
            observation,
            rules,
            now,
            {.layout = std::move(observation.layout),
             .groups_left_out = observation.groups_left_out,
             .policies = rules.policies,
             .shard = rules.shard,
             .taken_at = observation.commits_at,
             .watched_for = observation.commits_at - history.began_at}};
  advance_topics(step);
  advance_groups(step);
  advance_declared(step);
  if (rules.needs.has(Need::time_lag)) advance_time_lag(step, look_ups);
  remember_starts(step);
  return std::move(step.snapshot);
}

}  // namespace tidemark::model
