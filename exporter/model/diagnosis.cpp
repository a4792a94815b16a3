#include "model/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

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

// Soon after a start, a commit that has never moved is stuck if records have long been waiting.
bool is_stuck(const PartitionStanding& partition, const Snapshot& snapshot, const Lag& lag) {
  const double watched = in_seconds(snapshot.watched_for);
  const double waited = partition.seconds.value_or(lag.time ? lag.time->least : 0);
  return partition.stalled_seconds >= stuck_seconds ||
         (watched >= least_stuck_seconds && partition.stalled_seconds >= 0.99 * watched &&
          waited >= stuck_seconds);
}

bool suspect_stuck(const RankedGroup& group, const RankedTopic& topic, Partitions partitions,
                   Suspicions& found) {
  const auto stuck = [&](const PartitionStanding& one) { return is_stuck(one, *group.snapshot, topic.lag); };
  const auto worst = std::ranges::find_if(partitions, stuck);
  if (worst == partitions.end()) return false;
  const auto others = static_cast<std::size_t>(std::ranges::count_if(partitions, stuck)) - 1;
  found.emplace(
      Cause::stuck_partition,
      fmt::format("Partition {} of {} is stuck: {} and its commit has not moved for at least {}.{}{}",
                  worst->number, named("topic", topic.topic->name),
                  *worst->records == 1
                      ? "1 record waits"
                      : counted(static_cast<std::size_t>(*worst->records), "record") + " wait",
                  spell_seconds(worst->stalled_seconds), owner_of(*worst),
                  others > 0 ? fmt::format(" The same goes for {} more.", others) : ""));
  return true;
}

void suspect_hot(const RankedTopic& topic, Partitions partitions, Suspicions& found) {
  if (partitions.size() < 2 || !partitions[1].records || !(topic.lag.records > 0.0)) return;
  const PartitionStanding& worst = partitions[0];
  if (*worst.records / 5 < *partitions[1].records) return;
  found.emplace(
      Cause::hot_partition,
      fmt::format("Partition {} of {} has {:.0f}% of the backlog: its keys are hot, or its owner is slow. "
                  "More members will not help.{}",
                  worst.number, named("topic", topic.topic->name),
                  100 * static_cast<double>(*worst.records) / *topic.lag.records, owner_of(worst)));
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
  if (topic.lag.standing != Standing::no_commits && !topic.lag.records)
    found.emplace(Cause::unreadable, fmt::format("Its lag on {} is not known: a partition has no leader that "
                                                 "answers, or its commits are past the end.",
                                                 subject));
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
  if (!group.lag.is_lagging()) return;
  if (membership.is_mid_rebalance()) found.emplace(Cause::rebalancing, "It is in the middle of a rebalance.");
  // One whose commits move assigns its partitions itself, as Flink does. The rate also remembers members that
  // have just left.
  const auto has_stalled = [](const Subscription& one) { return one.stalled_seconds >= stuck_seconds; };
  if (membership.members == 0 &&
      (!(group.lag.consumed_per_second > 0.0) || std::ranges::any_of(group.subscriptions, has_stalled)))
    found.emplace(Cause::no_members,
                  "It has no members: the application is down, or the group is abandoned.");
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
  if (!facts.has_commits && facts.type != GroupType::share)
    found.emplace(Cause::unreadable,
                  "Its commits were not read: its coordinator does not answer, a right is missing, or no "
                  "enabled family needs them.");
  if (facts.membership) examine_members(group, *facts.membership, found);
  for (const RankedTopic& topic : rank_topics(group)) examine_topic(group, topic, found);

  std::vector<Suspicion> suspicions;
  suspicions.reserve(found.size());
  for (auto& [cause, text] : found) suspicions.push_back({cause, std::move(text)});
  return suspicions;
}

}  // namespace tidemark::model
