// Each declared topic, group and right.
#include <fmt/core.h>

#include "app/checklist.hpp"
#include "model/drift.hpp"
#include "model/text.hpp"

namespace tidemark::app {
namespace {

constexpr std::string_view declared_step = "declared";

void check_topic(const std::string& name, const model::DeclaredTopic& declared,
                 const model::Snapshot& snapshot, Checklist& list) {
  const std::string subject = model::named("topic", name);
  const model::Topic* topic = snapshot.layout.find_topic(name);
  if (topic == nullptr) {
    const bool is_missing = std::ranges::count(snapshot.topic_drift, name, &model::TopicDrift::topic) > 0;
    return list.fail(
        declared_step,
        subject + (is_missing
                       ? " does not exist; tidemark topics apply --yes, with the same flags, creates it"
                       : " cannot be described"));
  }
  const model::TopicSettings& settings = snapshot.topics[snapshot.layout.index_of(*topic)].settings;
  const int failures = list.failures();
  for (const model::Comparison& one : compare(declared, snapshot.layout.partitions_of(*topic), settings)) {
    if (one.differs)
      list.fail(declared_step,
                fmt::format("{}: {}; change the topic or its entry", subject, describe_difference(one)));
  }
  if (!declared.config.empty() && !settings.declared)
    list.fail(declared_step, subject + ": its settings cannot be read");
  if (list.failures() == failures) Checklist::pass(declared_step, subject);
}

void check_group(const model::GroupFacts& group, Checklist& list) {
  const std::string subject = model::named("group", group.name);
  if (group.is_missing == false) return Checklist::pass(declared_step, subject);
  list.fail(declared_step,
            subject + (group.is_missing ? " does not exist; start its application, or correct the name"
                                        : " cannot be described"));
}

void check_acl(const collect::Options& cluster, const model::Right& right, const model::RightsSurvey* survey,
               Checklist& list) {
  const model::Permission& wanted = right.permission;
  const std::string subject = fmt::format("{} for {} on {}{}", name(wanted.operation), wanted.principal,
                                          model::named(name(wanted.resource_type), wanted.resource),
                                          wanted.is_prefixed ? " as a prefix" : "");
  std::span<const model::RightsSurvey::Entry> entries;
  if (survey != nullptr) entries = survey->rights;
  const auto found = std::ranges::find(entries, wanted, &model::RightsSurvey::Entry::permission);
  if (found == entries.end()) return list.fail(declared_step, subject + ": the ACLs cannot be read");
  if (found->is_granted) return Checklist::pass(declared_step, subject);
  list.fail(declared_step, subject + " is not granted. Remove any Deny that covers it, and:",
            grant_command(cluster, wanted, right.hosts));
}

}  // namespace

void check_declared(const collect::Options& cluster, const model::Snapshot& snapshot, Checklist& list) {
  const model::Policies& policies = cluster.policies;
  if (policies.topics.empty() && policies.rights.empty() && cluster.declared_groups.empty())
    return Checklist::pass(declared_step, "no topic, group or right is declared by name");
  for (const auto& [name, declared] : policies.topics) {
    if (cluster.needs.has(model::Need::declared_topics) && cluster.shard.owns(name))
      check_topic(name, declared, snapshot, list);
  }
  for (const model::GroupFacts& group : snapshot.groups) {
    if (cluster.needs.has(model::Need::commits) &&
        std::ranges::count(cluster.declared_groups, group.name) > 0)
      check_group(group, list);
  }
  for (const model::Right& right : policies.rights) {
    if (cluster.checks_rights()) check_acl(cluster, right, snapshot.rights.get(), list);
  }
}

}  // namespace tidemark::app
