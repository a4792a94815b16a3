// Where the cluster differs from what the configuration declares.
#include "model/drift.hpp"
#include "model/step.hpp"

namespace tidemark::model {
namespace {

void add_topic_drift(Step& step, const std::string& name, const DeclaredTopic& declared) {
  Snapshot& snapshot = step.snapshot;
  const Topic* topic = snapshot.layout.find_topic(name);
  if (topic == nullptr) {
    if (step.observation.missing_topics.contains(name))
      snapshot.topic_drift.push_back({name, "exists", true});
    return;
  }
  snapshot.topic_drift.push_back({name, "exists", false});
  const TopicFacts& facts = snapshot.topics[snapshot.layout.index_of(*topic)];
  for (Comparison& one : compare(declared, snapshot.layout.partitions_of(*topic), facts.settings))
    snapshot.topic_drift.push_back({name, std::move(one.setting), one.differs});
}

}  // namespace

void advance_declared(Step& step) {
  for (const auto& [name, declared] : step.rules.policies.topics) {
    if (step.rules.shard.owns(name)) add_topic_drift(step, name, declared);
  }
  const auto& rights = step.observation.rights;
  if (rights && step.now - rights->at <= step.rules.survey_lifetime) step.snapshot.rights = rights;
}

}  // namespace tidemark::model
