// One call of `advance`, as its stages see it. Each stage needs those above it.
#pragma once

#include "model/history.hpp"

namespace tidemark::model {

struct Step {
  History& history;
  // Its layout has moved to the snapshot.
  Observation& observation;
  const Rules& rules;
  Instant now;
  Snapshot snapshot;
  // Beside the snapshot's topics and subscriptions.
  std::vector<TopicHistory*> topics;
  std::vector<SubscriptionHistory*> subscriptions;
};

void advance_topics(Step& step);
void advance_groups(Step& step);
void advance_declared(Step& step);
void advance_time_lag(Step& step, const LookUpService* look_ups);

}  // namespace tidemark::model
