// The families that hold the cluster against its declarations.
#include "metrics/family_writers.hpp"

namespace tidemark::metrics {
namespace {

using model::Snapshot;

void write_topic_drift(TextWriter& out, const Snapshot& snapshot) {
  for (const model::TopicDrift& drift : snapshot.topic_drift) {
    out.select(snapshot.cluster, {drift.topic, drift.setting});
    out.sample(drift.differs);
  }
}

void write_acl_drift(TextWriter& out, const Snapshot& snapshot) {
  if (!snapshot.rights) return;
  for (const auto& [right, is_granted] : snapshot.rights->rights) {
    out.select(snapshot.cluster, {right.principal, name(right.operation), name(right.resource_type),
                                  right.pattern_type(), right.resource});
    out.sample(!is_granted);
  }
}

void write_missing_groups(TextWriter& out, const Snapshot& snapshot) {
  for (const model::GroupFacts& group : snapshot.groups) {
    if (!group.is_missing) continue;
    out.select(snapshot.cluster, {group.name});
    out.sample(*group.is_missing);
  }
}

}  // namespace

Writers drift_writers() {
  return {{Family::topic_drift, write_topic_drift},
          {Family::acl_drift, write_acl_drift},
          {Family::group_missing, write_missing_groups}};
}

}  // namespace tidemark::metrics
