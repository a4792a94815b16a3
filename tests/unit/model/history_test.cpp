#include "model/history.hpp"

#include <gtest/gtest.h>

#include "model/lag.hpp"
#include "model/topic_health.hpp"
#include "support/observations.hpp"

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;
using test::orders;

constexpr Instant start{1h};
constexpr std::nullopt_t not_known = std::nullopt;

class Advance : public testing::Test {
 protected:
  Snapshot next(Observation observation) {
    const Instant now = observation.offsets_at;
    return advance(history, std::move(observation), rules, now);
  }
  std::optional<double> messages_in(Observation observation) {
    return next(std::move(observation)).topics.at(0).messages_per_second;
  }
  std::optional<double> consumed(Observation observation) {
    return next(std::move(observation)).subscriptions.at(0).consumed_per_second;
  }

  History history;
  Rules rules;
};

TEST(LagRule, CountsFromTheLaterOfCommitAndLogStart) {
  EXPECT_EQ(lag(40, {.high_watermark = 100, .log_start = 0}), 60);
  EXPECT_EQ(lag(40, {.high_watermark = 100, .log_start = 70}), 30);
  EXPECT_EQ(lag(40, {.high_watermark = 100, .log_start = 105}), 0);
}

TEST(LagRule, IsUnknownPastTheEndOrWithoutTheOffsetsToTell) {
  EXPECT_EQ(lag(101, {.high_watermark = 100, .log_start = 0}), not_known);
  EXPECT_EQ(lag(40, {.log_start = 0}), not_known);
  EXPECT_EQ(lag(40, {.high_watermark = 100}), not_known);
  EXPECT_EQ(lag(100, {.high_watermark = 100}), 0);
}

TEST_F(Advance, BacklogIsUnknownOnlyWhenACommittedPartitionIs) {
  const Snapshot elsewhere = next(orders(start, {10, not_known, 10}, {{0, 4}, {2, 99}}));
  EXPECT_EQ(backlog(elsewhere, elsewhere.subscriptions.at(0)), 6);
  const Snapshot committed = next(orders(start, {10, not_known}, {{0, 4}, {1, 4}}));
  EXPECT_EQ(backlog(committed, committed.subscriptions.at(0)), not_known);
}

TEST_F(Advance, RatesNeedTwoCycles) {
  const Snapshot first = next(orders(start, {1000, 1000}, {{0, 500}}));
  const Snapshot second = next(orders(start + 10s, {1100, 1200}, {{0, 550}}));
  EXPECT_EQ(first.topics.at(0).messages_per_second, not_known);
  EXPECT_EQ(first.subscriptions.at(0).consumed_per_second, not_known);
  EXPECT_EQ(second.topics.at(0).messages_per_second, 30);
  EXPECT_EQ(second.subscriptions.at(0).consumed_per_second, 5);
}

TEST_F(Advance, ARateWithAnUnknownPartIsAbsentAndThenRightAgain) {
  next(orders(start, {0, 0}));
  EXPECT_EQ(messages_in(orders(start + 10s, {100, not_known})), not_known);
  EXPECT_EQ(messages_in(orders(start + 20s, {200, 200})), 20);
}

TEST_F(Advance, ARecreatedTopicStartsAfresh) {
  next(orders(start, {10}, {{0, 10}}, 1));
  const Snapshot recreated = next(orders(start + 10s, {90'000}, {{0, 90'000}}, 2));
  EXPECT_EQ(recreated.topics.at(0).messages_per_second, not_known);
  EXPECT_EQ(recreated.subscriptions.at(0).consumed_per_second, not_known);
}

TEST_F(Advance, WithoutIdsOffsetsThatFallMeanANewTopic) {
  next(orders(start, {5000, 0}, {}, 0));
  EXPECT_EQ(messages_in(orders(start + 10s, {3, 9000}, {}, 0)), not_known);
  EXPECT_EQ(messages_in(orders(start + 20s, {13, 9000}, {}, 0)), 1);
}

TEST_F(Advance, ATruncatedLogGivesNoNegativeRateAndANewPartitionCountsFromZero) {
  next(orders(start, {5000}));
  EXPECT_EQ(messages_in(orders(start + 10s, {4000, 50})), 5);
}

TEST_F(Advance, ARewindAFirstCommitAndACommitPastTheEndAddNothing) {
  next(orders(start, {9000, 9000, 9000}, {{0, 8000}, {2, 10}}));
  EXPECT_EQ(consumed(orders(start + 10s, {9000, 9000, 9000}, {{0, 100}, {1, 7000}, {2, 1'000'000}})), 0);
  EXPECT_EQ(consumed(orders(start + 20s, {9000, 9000, 9000}, {{0, 300}, {1, 7000}, {2, 9000}})), 10);
}

TEST_F(Advance, ARewindOfSeveralPartitionsCountsOnceAndANewTopicIsNone) {
  next(orders(start, {90, 90}, {{0, 80}, {1, 80}}));
  EXPECT_EQ(next(orders(start + 5s, {90, 90}, {{0, 10}, {1, 10}})).groups.at(0).rewinds, 1);
  EXPECT_EQ(next(orders(start + 10s, {5, 5}, {{0, 1}, {1, 1}}, 2)).groups.at(0).rewinds, 1);
}

Observation from_another_coordinator(Instant at, Offset commit) {
  Observation observation = orders(at, {900}, {{0, commit}});
  observation.groups.at(0).coordinator = BrokerId{2};
  return observation;
}

TEST_F(Advance, AnOlderCommitFromANewCoordinatorIsWithheldAndIsNoRewind) {
  next(orders(start, {900}, {{0, 500}}));
  const Snapshot stale = next(from_another_coordinator(start + 5s, 450));
  const Snapshot caught_up = next(from_another_coordinator(start + 10s, 600));
  EXPECT_FALSE(stale.groups.at(0).has_commits);
  EXPECT_TRUE(stale.commits.empty());
  EXPECT_EQ(backlog(caught_up, caught_up.subscriptions.at(0)), 300);
  EXPECT_EQ(caught_up.groups.at(0).rewinds, 0);
  EXPECT_EQ(caught_up.subscriptions.at(0).consumed_per_second, 10);
}

TEST_F(Advance, ANewCoordinatorIsBelievedAtOnceAboutTheSameCommitOrANewTopic) {
  next(orders(start, {900}, {{0, 500}}));
  EXPECT_EQ(next(from_another_coordinator(start + 5s, 500)).commits.at(0).offset, 500);
  EXPECT_EQ(next(orders(start + 10s, {9}, {{0, 5}}, 2)).commits.at(0).offset, 5);
}

TEST_F(Advance, ARewindThatOutlastsTheCoordinatorsMoveIsCounted) {
  next(orders(start, {900}, {{0, 500}}));
  for (const auto later : {5s, 10s, 15s}) next(from_another_coordinator(start + later, 100));
  const Snapshot settled = next(from_another_coordinator(start + 20s, 100));
  EXPECT_EQ(settled.groups.at(0).rewinds, 1);
  EXPECT_EQ(backlog(settled, settled.subscriptions.at(0)), 800);
}

TEST_F(Advance, ATopicThatIsOwnedAndHasNoCommitYetHasOnlyUnknownPartitions) {
  const Snapshot snapshot = next(orders(start, {10, 10, 10}));
  const Subscription& subscription = snapshot.subscriptions.at(0);
  EXPECT_EQ(unknown_partitions(snapshot, subscription), 3);
  EXPECT_EQ(unassigned_partitions(snapshot, subscription), 2);
  EXPECT_EQ(backlog(snapshot, subscription), not_known);
  EXPECT_EQ(subscription.lost_records, not_known);
}

TEST(TopicHealth, APartitionNeedsALeaderAndNoMoreReplicasThanItHas) {
  const BrokerId leader{1};
  const std::vector<Partition> partitions{{.leader = leader, .replicas = 3, .in_sync_replicas = 2},
                                          {.leader = leader, .replicas = 3, .in_sync_replicas = 1},
                                          {.leader = leader, .replicas = 1, .in_sync_replicas = 1},
                                          {.replicas = 1, .in_sync_replicas = 1}};
  EXPECT_EQ(offline_partitions(partitions), 1);
  EXPECT_EQ(under_min_isr_partitions(partitions, {.min_insync_replicas = 2}), 2);
  EXPECT_EQ(under_min_isr_partitions(partitions, {}), not_known);
}

TEST(TopicHealth, TrafficBetweenTheTwoReadingsIsNoOpenTransaction) {
  std::vector<Partition> partitions{{.high_watermark = 100, .last_stable = 130},
                                    {.high_watermark = 100, .last_stable = 90}};
  EXPECT_EQ(open_transaction_records(partitions), 10);
  partitions.emplace_back();
  EXPECT_EQ(open_transaction_records(partitions), not_known);
}

TEST_F(Advance, AFailedListingIsNotADeletion) {
  next(orders(start, {100}, {{0, 0}}));
  Observation failed = orders(start + 10s, {100});
  failed.groups.clear();
  failed.every_group_listed = false;
  EXPECT_TRUE(next(failed).groups.empty());
  EXPECT_EQ(consumed(orders(start + 20s, {100}, {{0, 100}})), 5);
}

TEST_F(Advance, AGroupThatNoBrokerListsForAMomentKeepsItsRate) {
  next(orders(start, {100}, {{0, 0}}));
  Observation between_coordinators = orders(start + 10s, {100});
  between_coordinators.groups.clear();
  EXPECT_TRUE(next(between_coordinators).groups.empty());
  EXPECT_EQ(consumed(orders(start + 20s, {100}, {{0, 100}})), 5);
}

TEST_F(Advance, WhatIsDeletedIsForgotten) {
  next(orders(start, {100}, {{0, 0}}));
  for (int cycle = 0; cycle < 4; ++cycle) next({.layout = {.cluster_id = "cluster"}});
  EXPECT_TRUE(history.groups.empty());
  EXPECT_TRUE(history.topics.empty());
}

TEST_F(Advance, AnotherClusterHasNoHistory) {
  next(orders(start, {0}));
  Observation other = orders(start + 10s, {100});
  other.layout.cluster_id = "other";
  EXPECT_EQ(messages_in(other), not_known);
}

TEST_F(Advance, ASizeStandsUntilItExpires) {
  const auto size_at = [&](Duration elapsed, std::optional<std::int64_t> surveyed) {
    Observation observation = orders(start + elapsed, {0});
    observation.sizes = std::make_shared<Survey<TopicSize>>(
        Survey<TopicSize>{start + elapsed, {{"orders", {{1}, {surveyed}}}}});
    return next(observation).topics.at(0).size.leader_bytes;
  };
  EXPECT_EQ(size_at(0s, 700), 700);
  EXPECT_EQ(size_at(90s, not_known), 700);
  EXPECT_EQ(size_at(91s, not_known), not_known);
}

TEST_F(Advance, PastTheLimitWholeGroupsGoAndDeclaredOnesStay) {
  rules.max_group_partitions = 5;
  Observation observation = orders(start, {1, 1}, {{0, 0}});
  for (const char* name : {"c", "d", "e"})
    observation.groups.push_back({.name = name, .commits = {{{1, 0}}}});
  observation.groups.back().declared = true;
  std::string kept;
  for (const GroupFacts& group : next(observation).groups) kept += group.over_limit ? "" : group.name + " ";
  EXPECT_EQ(kept, "billing e ");
}

TEST_F(Advance, WhatALostLeadersPartitionTookInIsSpreadOverTheTimeThatItWasAway) {
  Snapshot snapshot;
  for (Offset second = 0; second <= 300; second += 5) {
    const auto end = second > 0 && second < 300 ? not_known : std::optional(10 * second);
    snapshot = next(orders(start + second * 1s, {10 * second, end}, {{0, 0}, {1, 0}}));
  }
  EXPECT_NEAR(snapshot.subscriptions[0].produced_per_second.value_or(0), 20, 0.01);
}

}  // namespace
}  // namespace tidemark::model
