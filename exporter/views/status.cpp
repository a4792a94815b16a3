#include "views/status.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"

namespace tidemark::views {

const model::Snapshot* Status::snapshot_of(const model::Health& cluster) const {
  const auto found = std::ranges::find(snapshots, cluster.cluster, &model::Snapshot::cluster);
  return found != snapshots.end() ? found->get() : nullptr;
}

bool Query::finds(std::string_view name) const {
  return search.empty() || model::lower_case(name).find(model::lower_case(search)) != std::string::npos;
}

std::vector<model::RankedGroup> select_groups(const Status& status, const Query& query) {
  const auto is_named = [](const std::string& name, const std::optional<std::string>& wanted) {
    return !wanted || name == wanted || model::to_text(name) == wanted;
  };
  std::vector<model::RankedGroup> groups = model::rank_groups(status.snapshots);
  std::erase_if(groups, [&](const model::RankedGroup& one) {
    return !is_named(one.facts->name, query.group) || !is_named(one.snapshot->cluster, query.cluster) ||
           !query.finds(one.facts->name);
  });
  return groups;
}

std::vector<std::string> problems_of(const Status& status, const model::Health& cluster) {
  std::vector<std::string> problems;
  for (const auto& [collector, state] : cluster.collectors) {
    for (const model::Failure& failure : state.failures) {
      if (std::ranges::count(problems, failure.message) == 0) problems.push_back(failure.message);
    }
  }
  const model::Snapshot* snapshot = status.snapshot_of(cluster);
  if (snapshot == nullptr) {
    if (problems.empty())
      problems.emplace_back(cluster.up ? "no cycle has ended in time" : "no broker has answered yet");
    return problems;
  }
  for (const model::BrokerId broker : snapshot->layout.missing_brokers)
    problems.push_back(fmt::format("broker {} holds replicas and is not in the cluster", number(broker)));
  if (snapshot->layout.visible_topics == 0)
    problems.emplace_back(
        "no topic is visible; if there are any, grant Describe on them to the exporter's user");
  if (snapshot->groups_left_out > 0)
    problems.push_back(
        fmt::format("group.max_groups leaves out {} of the groups", snapshot->groups_left_out));
  if (const auto over = std::ranges::count(snapshot->groups, true, &model::GroupFacts::over_limit); over > 0)
    problems.push_back(fmt::format("group.max_partitions leaves {} of the groups without series", over));
  return problems;
}

}  // namespace tidemark::views
