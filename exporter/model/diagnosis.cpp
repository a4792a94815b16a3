#include "model/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/text.hpp"

namespace tidemark::model {
namespace {

struct CauseNames {
  std::string_view name;
  std::string_view runbook;
};

constexpr auto cause_names = std::to_array<CauseNames>({
    {"missing", "KafkaConsumerGroupMissing"},
    {"unreadable", "TidemarkCollectorFailing"},
    {"rebalancing", "KafkaRebalanceStorm"},
    {"no_members", "KafkaConsumerStalled"},
    {"unowned_partitions", "KafkaConsumerStalled"},
    {"stuck_partition", "KafkaConsumerStalled"},
    {"hot_partition", "KafkaHighConsumerLag"},
    {"idle_members", "KafkaHighConsumerLag"},
    {"outrun", "KafkaHighConsumerLag"},
    {"not_gaining", "KafkaHighConsumerLag"},
    {"catching_up", "KafkaHighConsumerLag"},
    {"uncommitted_partitions", "KafkaConsumerStalled"},
    {"records_lost", "KafkaRecordsLost"},
});

// As the alert has it.
constexpr std::uint32_t storm_rebalances = 3;
constexpr double stuck_seconds = 60;
// Consumers commit every five seconds unless they are told otherwise.
constexpr double least_stuck_seconds = 5;
// Rates within this share of each other are level.
constexpr double rate_margin = 0.05;

// One for each cause. The first stands, which is that of the worst topic.
using Suspicions = std::map<Cause, std::string>;
using Partitions = std::span<const PartitionStanding>;

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", spell_count(static_cast<double>(count)), thing, count == 1 ? "" : "s");
}

std::string owner_of(const PartitionStanding& partition) {
  if (partition.owner == nullptr) return "";
  return fmt::format(" Its owner is {} on {}.", named("client", partition.owner->client_id),
                     printable(partition.owner->host));
}

bool has_never_moved(const PartitionStanding& partition, const Snapshot& snapshot) {
  return partition.stalled_seconds >= 0.99 * in_seconds(snapshot.watched_for);
}

bool suspect_stuck(const RankedGroup& group, const RankedTopic& topic, Partitions partitions,
                   Suspicions& found) {
  const Snapshot& snapshot = *group.snapshot;
  // A consumer works through a large backlog a partition at a time.
  std::set<const Member*> draining;
  for (const PartitionStanding& one : partitions) {
    if (one.records > partitions[0].records.value_or(0) / 5 && !has_never_moved(one, snapshot))
      draining.insert(one.owner);
  }
  // Soon after a start, the age of the records stands in for the time that was not watched.
  const auto stuck = [&](const PartitionStanding& one) {
    const double waited = one.seconds.value_or(topic.lag.time ? topic.lag.time->least : 0);
    return one.stalled_seconds >= stuck_seconds ||
           (in_seconds(snapshot.watched_for) >= least_stuck_seconds && has_never_moved(one, snapshot) &&
            waited >= stuck_seconds && !draining.contains(one.owner));
  };
  const auto worst = std::ranges::find_if(partitions, stuck);
  if (worst == partitions.end()) return false;
  const auto others = static_cast<std::size_t>(std::ranges::count_if(partitions, stuck)) - 1;
  found.emplace(
      Cause::stuck_partition,
      fmt::format(
          "Partition {} of {} is stuck: {} and its commit has not moved for at least {}.{}{}{}",
          worst->number, named("topic", topic.topic->name),
          *worst->records == 1 ? "1 record waits"
                               : counted(static_cast<std::size_t>(*worst->records), "record") + " wait",
          spell_seconds(worst->stalled_seconds), owner_of(*worst),
          others > 0 ? fmt::format(" The same goes for {} more.", others) : "",
          worst->stalled_seconds < stuck_seconds ? " If it commits less often than that, watch for longer."
                                                 : ""));
  return true;
}

void suspect_hot(const RankedTopic& topic, Partitions partitions, Suspicions& found) {
  if (partitions.size() < 2 || !partitions[1].records || !(topic.lag.records > 0.0)) return;
  const PartitionStanding& worst = partitions[0];
  if (*worst.records / 5 < *partitions[1].records) return;
  found.emplace(
      Cause::hot_partition,
      fmt::format("Partition {} of {} has {:.0f}% of the backlog: its keys are hot, or its owner is slow. "
                  "{}{}",
                  worst.number, named("topic", topic.topic->name),
                  100 * static_cast<double>(*worst.records) / *topic.lag.records,
                  std::ranges::count(partitions, worst.owner, &PartitionStanding::owner) == 1
                      ? "More members will not help."
                      : "No second member can share it.",
                  owner_of(worst)));
}

void suspect_pace(const RankedTopic& topic, Suspicions& found) {
  const Lag& lag = topic.lag;
  if (!lag.consumed_per_second || !lag.produced_per_second || !lag.catch_up_seconds) return;
  const std::string rates = fmt::format(
      "{} takes in {} records a second, and the group commits {}", named("topic", topic.topic->name),
      spell_rate(*lag.produced_per_second), spell_rate(*lag.consumed_per_second));
  if (*lag.produced_per_second > (1 + rate_margin) * *lag.consumed_per_second) {
    found.emplace(Cause::outrun, fmt::format("Producers outrun it: {}.", rates));
  } else if (*lag.consumed_per_second > (1 + rate_margin) * *lag.produced_per_second) {
    found.emplace(Cause::catching_up, fmt::format("It is catching up, in about {}: {}.",
                                                  spell_seconds(*lag.catch_up_seconds), rates));
  } else {
    found.emplace(Cause::not_gaining, fmt::format("It does not gain on its backlog: {}.", rates));
  }
}

void examine_topic(const RankedGroup& group, const RankedTopic& topic, Suspicions& found) {
  const std::string subject = named("topic", topic.topic->name);
  if (const auto lost = topic.subscription->lost_records; lost > 0)
    found.emplace(Cause::records_lost,
                  fmt::format("On {}, records were deleted before it read them: up to {}.", subject,
                              spell_count(static_cast<double>(*lost))));
  if (topic.lag.uncounted_partitions > 0) {
    found.emplace(
        Cause::uncommitted_partitions,
        fmt::format(
            "Its lag leaves out {} of {}, with records and either no commit or one past the end. "
            "It may fail on the first record there, or have started at the end and had nothing to read.",
            counted(topic.lag.uncounted_partitions, "partition"), subject));
  } else if (topic.subscription->commit_count > 0 && !topic.lag.records) {
    found.emplace(
        Cause::unreadable,
        fmt::format("Its lag on {} is not known: a partition has no leader that answers.", subject));
  }
  if (!topic.lag.is_lagging() || found.contains(Cause::no_members)) return;

  const std::vector<PartitionStanding> partitions = rank_partitions(group, *topic.subscription);
  const auto& membership = group.facts->membership;
  const auto unowned = static_cast<std::size_t>(std::ranges::count_if(
      partitions, [](const PartitionStanding& one) { return one.records > 0 && one.owner == nullptr; }));
  if (membership && membership->members > 0 && membership->assignment && unowned > 0) {
    found.emplace(Cause::unowned_partitions,
                  fmt::format("No member owns {} of {} with a backlog. It may no longer read that topic.",
                              counted(unowned, "partition"), subject));
  } else if (!suspect_stuck(group, topic, partitions, found)) {
    suspect_hot(topic, partitions, found);
    suspect_pace(topic, found);
  }
}

void examine_members(const RankedGroup& group, const Membership& membership, Suspicions& found) {
  if (const std::uint32_t count = group.facts->recent_rebalances; count >= storm_rebalances) {
    found.emplace(
        Cause::rebalancing,
        fmt::format("It keeps rebalancing: at least {} times in the last {}.", count,
                    spell_seconds(in_seconds(std::min<Duration>(recent_span, group.snapshot->watched_for)))));
  }
  const bool may_be_lagging =
      group.lag.is_lagging() || (group.lag.standing == Standing::undecided && group.lag.records > 0.0);
  if (may_be_lagging && group.is_deserted())
    found.emplace(Cause::no_members,
                  "It has no members: the application is down, or the group is abandoned.");
  if (!group.lag.is_lagging()) return;
  if (membership.is_mid_rebalance()) found.emplace(Cause::rebalancing, "It is in the middle of a rebalance.");
  if (membership.assignment && membership.assignment->idle_members > 0) {
    found.emplace(
        Cause::idle_members,
        fmt::format("It has more members than partitions for them, with {} of {} idle. More will not help.",
                    membership.assignment->idle_members, membership.members));
  }
}

}  // namespace

std::string_view name(Cause cause) { return cause_names.at(static_cast<std::size_t>(cause)).name; }

std::string_view runbook_for(Cause cause) { return cause_names.at(static_cast<std::size_t>(cause)).runbook; }

std::vector<Suspicion> diagnose(const RankedGroup& group) {
  const GroupFacts& facts = *group.facts;
  if (facts.is_missing == true)
    return {{Cause::missing, "It does not exist: no broker lists it, and it has no commits."}};
  Suspicions found;
  if (!facts.has_commits)
    found.emplace(
        Cause::unreadable,
        facts.type == GroupType::share
            ? "Its lag was not read whole: a broker does not answer or is too old to tell, a right is "
              "missing, or no enabled family needs it."
            : "Its commits were not read: its coordinator does not answer or has just moved, a right "
              "is missing, or no enabled family needs them.");
  if (facts.membership) examine_members(group, *facts.membership, found);
  for (const RankedTopic& topic : rank_topics(group)) examine_topic(group, topic, found);

  std::vector<Suspicion> suspicions;
  suspicions.reserve(found.size());
  for (auto& [cause, text] : found) suspicions.push_back({cause, std::move(text)});
  return suspicions;
}

}  // namespace tidemark::model
