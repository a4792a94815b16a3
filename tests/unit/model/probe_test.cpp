#include "model/probe.hpp"

#include <gmock/gmock.h>

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Pair;

constexpr BrokerId one{1};
constexpr BrokerId two{2};
constexpr BrokerId four{4};
const std::vector<Broker> brokers{{one}, {two}, {four}};

TEST(ProbePlacement, GivesAPartitionToEachBrokerThatIsPreferredForNone) {
  EXPECT_EQ(place_partitions(brokers, {}, 2), (Placement{{one, two}, {two, four}, {four, one}}));
  const std::vector<Partition> existing{{.leader = two, .first_replica = one}, {.first_replica = two}};
  EXPECT_EQ(place_partitions(brokers, existing, 3), (Placement{{four, one, two}}));
  EXPECT_EQ(place_partitions(brokers, existing, 4), Placement{});
}

TEST(ProbePlacement, ProbesEachLeaderOnceAndThroughItsOwnPartition) {
  const std::vector<Partition> partitions{{.leader = two, .first_replica = one},
                                          {.leader = two, .first_replica = two},
                                          {.leader = four, .first_replica = one},
                                          {.first_replica = one}};
  EXPECT_THAT(choose_partitions(partitions), ElementsAre(Pair(two, 1), Pair(four, 2)));
}

TEST(ProbeCoverage, WaitsForABrokerThatIsRestartedOrDrainedAndNotForANewOne) {
  ProbeCoverage coverage;
  const Instant first{1h};
  coverage.observe({.brokers = brokers, .partitions = {{.leader = one, .first_replica = two}}}, first);
  EXPECT_TRUE(coverage.is_left_out(four, first));
  coverage.observe({.brokers = brokers, .partitions = {{.leader = four, .first_replica = two}}},
                   first + 14min);
  for (const BrokerId broker : {one, two}) {
    EXPECT_FALSE(coverage.is_left_out(broker, first + 14min));
    EXPECT_TRUE(coverage.is_left_out(broker, first + 15min));
  }
  EXPECT_FALSE(coverage.is_left_out(four, first + 15min));
}

class Tracker : public testing::Test {
 protected:
  Tracker() { tracker.set_brokers(brokers); }
  [[nodiscard]] const ProbeCounts& counts() const { return tracker.counts().at(one); }

  ProbeTracker tracker;
  Instant sent_at{1h};
  ProbeTracker::Serial serial = tracker.send(one, sent_at, true);
};

TEST_F(Tracker, ARecordThatComesBackBeforeItsAcknowledgementIsDeliveredOnce) {
  tracker.read(serial, 7, sent_at + 5ms);
  tracker.acknowledge(serial, sent_at + 6ms);
  tracker.expire(1s, sent_at + 2s);
  EXPECT_THAT(counts().records, ElementsAre(1, 0, 0, 0));
  EXPECT_EQ(counts().round_trips[2], 1);
  EXPECT_DOUBLE_EQ(counts().round_trip_seconds, 0.005);
}

TEST_F(Tracker, ARecordIsLostATimeoutAfterItsAcknowledgementAndStaysSo) {
  tracker.acknowledge(serial, sent_at + 900ms);
  tracker.expire(1s, sent_at + 1900ms);
  EXPECT_THAT(counts().records, ElementsAre(0, 0, 0, 0));
  tracker.expire(1s, sent_at + 1901ms);
  tracker.read(serial, 7, sent_at + 2s);
  EXPECT_THAT(counts().records, ElementsAre(0, 0, 1, 0));
}

TEST_F(Tracker, OnlyALaterOffsetIsADuplicate) {
  for (const Offset offset : {7, 7, 8, 7, 8}) tracker.read(serial, offset, sent_at);
  EXPECT_THAT(counts().records, ElementsAre(1, 0, 0, 1));
}

TEST_F(Tracker, AFailedRecordThatWasWrittenAfterAllStaysFailed) {
  tracker.fail(serial);
  tracker.read(serial, 7, sent_at);
  EXPECT_THAT(counts().records, ElementsAre(0, 1, 0, 0));
}

TEST_F(Tracker, ARecordThatWaitedForAConnectionIsNotTimed) {
  tracker.read(tracker.send(one, sent_at, false), 7, sent_at + 1s);
  EXPECT_EQ(counts().records[0], 1);
  EXPECT_EQ(counts().round_trip_seconds, 0);
}

TEST_F(Tracker, ABrokerThatHasLeftGetsNoCounts) {
  tracker.set_brokers(std::span(brokers).subspan(1));
  tracker.fail(serial);
  EXPECT_FALSE(tracker.counts().contains(one));
}

TEST(OwnCounters, AFirstFailureCountsTowardsItsRate) {
  OwnCounters counters;
  const Instant sent_at{1h};
  counters.sample(60s, sent_at);
  counters.add({Measure::errors}, 3);
  const Counter counter = counters.sample(60s, sent_at + 2s).at({Measure::errors});
  EXPECT_EQ(counter.total, 3);
  EXPECT_EQ(counter.per_second, 1.5);
}

}  // namespace
}  // namespace tidemark::model
