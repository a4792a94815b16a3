// Made-up observations, for tests of the pure rules.
#pragma once

#include "model/history.hpp"

namespace tidemark::test {

// Topic "orders" with these end offsets and a log start of 0, and group "billing" with these commits. Of its
// two members, one owns partition 0.
inline model::Observation orders(model::Instant at, const std::vector<std::optional<model::Offset>>& ends,
                                 const std::vector<model::Commit>& commits = {}, char topic_id = 1) {
  model::LayoutBuilder builder;
  builder.add_broker({model::BrokerId{1}, {"kafka-1", 9092}});
  builder.add_topic("orders", {topic_id}, static_cast<model::Index>(ends.size()));
  const std::array<std::int32_t, 2> replicas{1, 2};
  for (std::size_t i = 0; i < ends.size(); ++i)
    builder.set_partition(static_cast<std::int32_t>(i), ends[i] ? 1 : -1, replicas, 1);
  model::Observation observation{.layout = std::move(builder).finish("cluster", [](auto) { return true; }),
                                 .offsets_at = at,
                                 .offsets_by = at,
                                 .may_have_transactions = false,
                                 .commits_at = at};
  for (std::size_t i = 0; i < ends.size(); ++i) {
    observation.layout.partitions[i].high_watermark = ends[i];
    if (ends[i]) observation.layout.partitions[i].log_start = 0;
  }
  model::MembershipBuilder members(observation.layout);
  members.add_member("a", "reader", "/10.0.0.1");
  members.assign("orders", std::array{0});
  members.add_member("b", "reader", "/10.0.0.2");
  observation.groups.push_back({.name = "billing",
                                .coordinator = model::BrokerId{1},
                                .membership = std::move(members).finish(model::GroupState::stable, 1),
                                .commits = commits});
  return observation;
}

}  // namespace tidemark::test
