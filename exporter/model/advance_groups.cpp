// Groups' subscriptions, and what takes two cycles to see: rates, stalls, rewinds and rebalances.
#include <algorithm>
#include <numeric>
#include <utility>

#include "model/caps.hpp"
#include "model/lag.hpp"
#include "model/sorted.hpp"
#include "model/step.hpp"
#include "model/sum.hpp"

namespace tidemark::model {
namespace {

// How long a group is remembered while listings fail. A failed listing is not a deletion.
constexpr auto unlisted_group_lifetime = std::chrono::minutes(15);
// While a coordinator moves, there is a moment when no broker lists its groups and none gives an error. The
// new one then gives older commits until its followers have caught up with it.
constexpr std::uint64_t cycles_of_grace = 3;

// Appends the commits of the group added last, with a subscription for each topic that it reads.
void add_subscriptions(Snapshot& snapshot, std::vector<Commit>& commits) {
  sort_unique(commits, &Commit::partition);
  const auto& membership = snapshot.groups.back().membership;
  std::span<const Ownership> owners;
  if (membership && membership->assignment) owners = membership->assignment->owners;

  const auto count = static_cast<Index>(snapshot.layout.partitions.size());
  auto commit = commits.begin();
  auto owner = owners.begin();
  while (commit != commits.end() || owner != owners.end()) {
    const Topic& topic =
        snapshot.layout.topic_of(std::min(commit != commits.end() ? commit->partition : count,
                                          owner != owners.end() ? owner->partition : count));
    const Index next_topic = topic.first_partition + topic.partition_count;
    const auto last = std::ranges::lower_bound(commit, commits.end(), next_topic, {}, &Commit::partition);
    snapshot.subscriptions.push_back({.group = static_cast<Index>(snapshot.groups.size() - 1),
                                      .topic = snapshot.layout.index_of(topic),
                                      .first_commit = static_cast<Index>(snapshot.commits.size()),
                                      .commit_count = static_cast<Index>(last - commit)});
    snapshot.commits.insert(snapshot.commits.end(), commit, last);
    commit = last;
    owner = std::ranges::lower_bound(owner, owners.end(), next_topic, {}, &Ownership::partition);
  }
}

double growth(std::optional<Offset> before, Offset now) {
  return static_cast<double>(std::max<Offset>(now - before.value_or(now), 0));
}

// Returns whether a commit has moved back. A first commit, a rewind and a commit past the end say nothing of
// how much was read, and add nothing to the rate.
bool advance_commits(Step& step, Subscription& subscription, SubscriptionHistory& known) {
  const Layout& layout = step.snapshot.layout;
  const Topic& topic = layout.topics[subscription.topic];
  const Offset marker_allowance = step.snapshot.topics[subscription.topic].marker_allowance;
  const Instant at = step.observation.commits_at;
  auto earlier = std::exchange(known.partitions, std::vector<CommitHistory>(topic.partition_count));
  earlier.resize(topic.partition_count);

  const auto commits = step.snapshot.commits_of(subscription);
  // Or else all that a lost leader's partitions took in meanwhile would count as one cycle's.
  const bool has_every_end = std::ranges::all_of(commits, [&](const Commit& commit) {
    return layout.partitions[commit.partition].high_watermark.has_value();
  });
  const auto stalls = std::span(step.snapshot.stalled_seconds).subspan(subscription.first_commit);
  double consumed = 0;
  double produced = 0;
  bool has_rewound = false;
  for (std::size_t i = 0; i < commits.size(); ++i) {
    const Commit& commit = commits[i];
    const Partition& partition = layout.partitions[commit.partition];
    if (is_past_the_end(commit.offset, partition)) continue;
    const Index number = commit.partition - topic.first_partition;
    CommitHistory& state = known.partitions[number] = earlier[number];
    consumed += growth(state.committed, commit.offset);
    has_rewound |= commit.offset < state.committed;
    if (std::exchange(state.committed, commit.offset) != commit.offset) state.stalled_since.reset();
    if (has_every_end)
      produced += growth(std::exchange(state.end, partition.high_watermark), *partition.high_watermark);

    const auto record = oldest_record(commit.offset, partition, marker_allowance);
    if (!record) continue;
    state.stalled_since =
        record == partition.high_watermark ? std::optional<Instant>() : state.stalled_since.value_or(at);
    const double stalled = in_seconds(at - state.stalled_since.value_or(at));
    stalls[i] = static_cast<float>(stalled);
    subscription.stalled_seconds = std::max(subscription.stalled_seconds.value_or(0), stalled);
  }
  known.consumed.add(at, consumed, step.rules.rate_window);
  subscription.consumed_per_second = known.consumed.rate(step.rules.rate_window);
  if (has_every_end) {
    known.produced.add(step.observation.offsets_at, produced, step.rules.rate_window);
    subscription.produced_per_second = known.produced.rate(step.rules.rate_window);
  }
  return has_rewound;
}

// Against the log start of the cycle before. This cycle's was read after the commit, and Kafka Streams moves
// both within that time.
std::optional<Offset> lost_records(const Step& step, const Subscription& subscription) {
  const Layout& layout = step.snapshot.layout;
  std::optional<Offset> sum = 0;
  for (const Commit& commit : step.snapshot.commits_of(subscription)) {
    const auto start = layout.partitions[commit.partition].log_start;
    if (!start) return std::nullopt;
    const Index number = commit.partition - layout.topics[subscription.topic].first_partition;
    const Offset earlier_start = step.topics[subscription.topic]->earlier_starts[number].value_or(*start);
    sum = sum_of(sum, std::max<Offset>(std::min(*start, earlier_start) - commit.offset, 0));
  }
  return sum;
}

void advance_subscriptions(Step& step, std::vector<Commit>& commits, GroupHistory& known) {
  const std::size_t first = step.snapshot.subscriptions.size();
  add_subscriptions(step.snapshot, commits);
  step.snapshot.stalled_seconds.resize(step.snapshot.commits.size());
  auto earlier = std::exchange(known.subscriptions, {});
  bool has_rewound = false;
  for (Subscription& subscription : std::span(step.snapshot.subscriptions).subspan(first)) {
    const std::uint64_t incarnation = step.topics[subscription.topic]->incarnation;
    known.subscriptions.insert(earlier.extract(incarnation));
    step.subscriptions.push_back(&known.subscriptions[incarnation]);
    if (subscription.commit_count == 0) continue;
    has_rewound |= advance_commits(step, subscription, *step.subscriptions.back());
    subscription.lost_records = lost_records(step, subscription);
  }
  known.rewinds += has_rewound ? 1 : 0;
}

bool has_moved_back(const Step& step, const Commit& commit, const GroupHistory& known) {
  const Layout& layout = step.snapshot.layout;
  const Topic& topic = layout.topic_of(commit.partition);
  const auto subscription = known.subscriptions.find(step.topics[layout.index_of(topic)]->incarnation);
  if (subscription == known.subscriptions.end()) return false;
  const std::vector<CommitHistory>& earlier = subscription->second.partitions;
  const Index number = commit.partition - topic.first_partition;
  return number < earlier.size() && commit.offset < earlier[number].committed;
}

// Until a new coordinator has settled, an older commit cannot be told from a rewind. The answer then counts
// as none.
void withhold_stale_commits(const Step& step, Group& group, GroupHistory& known) {
  if (!group.commits) return;
  const auto before = std::exchange(known.coordinator, group.coordinator);
  if (before && before != group.coordinator) known.settled_in_cycle = step.history.cycle + cycles_of_grace;
  const auto is_older = [&](const Commit& commit) { return has_moved_back(step, commit, known); };
  if (step.history.cycle < known.settled_in_cycle && std::ranges::any_of(*group.commits, is_older))
    group.commits.reset();
}

void advance_membership(GroupFacts& facts, GroupHistory& known, Instant now) {
  facts.has_had_members = known.has_had_members |= facts.membership->members > 0;
  const std::uint64_t before = known.rebalances.count();
  known.rebalances.observe(*facts.membership);
  facts.rebalances = known.rebalances.count();
  std::erase_if(known.rebalanced_at, [&](Instant at) { return now - at > recent_span; });
  if (facts.rebalances > before) known.rebalanced_at.push_back(now);
  facts.recent_rebalances = static_cast<std::uint32_t>(known.rebalanced_at.size());
}

// Commits are refused for a group that may not be described, so an empty answer also shows that it would have
// been listed.
std::optional<bool> is_missing(const Group& group) {
  if (!group.declared) return std::nullopt;
  if (group.is_listed == true || (group.membership && group.membership->members > 0)) return false;
  if (!group.commits) return std::nullopt;
  if (!group.commits->empty()) return false;
  return group.is_listed ? std::optional(true) : std::nullopt;
}

void mark_groups_over_limit(Snapshot& snapshot, std::span<const Group> groups, std::size_t limit) {
  std::vector<std::size_t> pairs;
  pairs.reserve(snapshot.groups.size());
  for (const GroupFacts& group : snapshot.groups) pairs.push_back(group.share_lags.size());
  for (const Subscription& subscription : snapshot.subscriptions)
    pairs[subscription.group] += snapshot.layout.topics[subscription.topic].partition_count;
  std::size_t total = std::reduce(pairs.begin(), pairs.end());
  if (total <= limit) return;
  for (const std::size_t i : dropping_order(groups, snapshot.policies)) {
    if (total <= limit || pairs[i] == 0) continue;
    snapshot.groups[i].over_limit = true;
    total -= pairs[i];
  }
}

}  // namespace

void advance_groups(Step& step) {
  History& history = step.history;
  for (Group& group : step.observation.groups) {
    GroupHistory& known = history.groups[group.name];
    known.seen_at = step.now;
    known.seen_in_cycle = history.cycle;
    sort_unique(group.share_lags, &ShareLag::partition);
    const auto missing = is_missing(group);
    GroupFacts& facts = step.snapshot.groups.emplace_back(
        GroupFacts{group.name, group.type, group.coordinator, std::move(group.membership)});
    facts.share_lags = std::move(group.share_lags);
    facts.is_missing = missing;
    if (facts.membership) advance_membership(facts, known, step.now);
    withhold_stale_commits(step, group, known);
    facts.has_commits =
        group.type == GroupType::share ? group.has_whole_share_lags : group.commits.has_value();
    if (!group.commits) continue;
    known.commits_in_cycle = history.cycle;
    advance_subscriptions(step, *group.commits, known);
    if (!group.commits->empty()) facts.rewinds = known.rewinds;
  }
  for (const std::string& name : step.observation.resting_groups) {
    if (const auto known = history.groups.find(name); known != history.groups.end())
      known->second.seen_in_cycle = history.cycle;
  }
  std::erase_if(history.groups, [&](const auto& entry) {
    const GroupHistory& known = entry.second;
    return history.cycle - known.seen_in_cycle > cycles_of_grace &&
           (step.observation.every_group_listed || step.now - known.seen_at > unlisted_group_lifetime);
  });
  mark_groups_over_limit(step.snapshot, step.observation.groups, step.rules.max_group_partitions);
}

}  // namespace tidemark::model
