// Time lag and what follows from it, on a simulated clock.
#include <gmock/gmock.h>

#include "model/lag.hpp"
#include "support/simulation.hpp"
#include "support/traffic_shapes.hpp"

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;
using test::day;
using test::hour;
using test::Simulation;
using testing::DoubleNear;
using testing::Optional;

constexpr Millis minute = 60'000;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::nullopt_t no_value = std::nullopt;

class InTime : public testing::Test {
 protected:
  void write(Millis from, Millis to, Millis every, Millis skew = 0) {
    for (Millis time = from; time < to; time += every) log.append(time + skew, time);
  }
  // Runs a cycle with the commit at the first record that is younger than `delay`.
  void cycle_behind_by(Millis delay, Millis pause = 5000) {
    committed = log.end_at(cluster.now + pause - delay);
    cluster.cycle(pause);
  }

  Simulation cluster;
  test::SimulatedLog& log = cluster.logs[0];
  Offset& committed = cluster.commits["billing"][0];
};

TEST_F(InTime, CaughtUpOnATopicThatHasBeenQuietForADayIsZero) {
  write(Simulation::epoch - day - 100, Simulation::epoch - day, 1);
  committed = 100;
  cluster.cycle();
  EXPECT_EQ(cluster.time_lag().most, 0);
  EXPECT_THAT(cluster.rounds, testing::IsEmpty());
}

TEST_F(InTime, OldRecordsAreMeasuredInTheFirstCycle) {
  write(Simulation::epoch - (45 * minute), Simulation::epoch, 1000);
  cluster.cycle(0);
  EXPECT_EQ(cluster.time_lag().least, 2700);
  EXPECT_EQ(cluster.time_lag().most, 2700);
}

TEST_F(InTime, AFrozenCommitRisesASecondPerSecondForHours) {
  write(Simulation::epoch - minute, Simulation::epoch + (6 * hour), 1000);
  committed = 30;
  cluster.cycle(0);
  cluster.cycle(0);
  const double first = cluster.time_lag().least;
  while (cluster.now < Simulation::epoch + (6 * hour)) {
    cluster.cycle();
    const double elapsed = static_cast<double>(cluster.now - Simulation::epoch) / 1000;
    ASSERT_NEAR(cluster.time_lag().least, first + elapsed, 1e-6);
    ASSERT_EQ(cluster.subscription().stalled_seconds, elapsed);
    ASSERT_THAT(cluster.rounds, testing::IsEmpty());
  }
}

TEST_F(InTime, ABackfillIsJudgedByItsArrivalButRetentionByItsTimestamps) {
  cluster.settings = {.retention = 168h, .deletes = true, .tiered = false};
  write(Simulation::epoch, Simulation::epoch + minute, 10, -365 * day);
  for (int cycle = 0; cycle < 40; ++cycle) cycle_behind_by(2000, 250);
  EXPECT_NEAR(cluster.time_lag().least, 2, 0.26);
  EXPECT_NEAR(cluster.time_lag().most, 2, 0.26);
  EXPECT_EQ(cluster.time_lag().retention_margin, 0);
}

TEST_F(InTime, AClockThatIsAheadGivesNoNegativeLagAndAStuckConsumerStillRises) {
  write(Simulation::epoch - minute, Simulation::epoch + hour, 100, 30 * minute);
  for (int cycle = 0; cycle < 5; ++cycle) {
    cycle_behind_by(1000);
    EXPECT_GE(cluster.time_lag().least, 0);
  }
  // Also past the moment when the timestamps stop being in the future.
  for (int stuck = 5; stuck < 3000; stuck += 5) {
    cluster.cycle();
    ASSERT_NEAR(cluster.time_lag().least, stuck, 0.01);
  }
}

TEST_F(InTime, AStepOfTheExportersClockDoesNotMoveWhatItSawArrive) {
  write(Simulation::epoch, Simulation::epoch + hour, 100);
  for (int cycle = 0; cycle < 3; ++cycle) cycle_behind_by(1000);
  cluster.clock_step = hour;
  cluster.cycle();
  EXPECT_LE(cluster.time_lag().least, 6);
  EXPECT_THAT(cluster.time_lag().most, DoubleNear(8, 2.1));
}

TEST_F(InTime, DeletedRecordsAreLostAndNoLag) {
  write(Simulation::epoch - day, Simulation::epoch - day + 100, 1);
  committed = 40;
  log.start = 100;
  cluster.cycle();
  EXPECT_EQ(cluster.subscription().lost_records, 60);
  EXPECT_EQ(cluster.time_lag().most, 0);
  EXPECT_EQ(cluster.subscription().stalled_seconds, 0);
}

TEST_F(InTime, APurgeBetweenReadingTheCommitAndTheStartLosesNothing) {
  write(Simulation::epoch - 100, Simulation::epoch, 1);
  log.start = committed = 40;
  cluster.cycle();
  log.start = 70;
  EXPECT_EQ(cluster.cycle().subscriptions.at(0).lost_records, 0);
  EXPECT_EQ(cluster.cycle().subscriptions.at(0).lost_records, 30);
}

TEST_F(InTime, ACommitOnAMarkerIsAmbiguousAndNeitherLateNorStalled) {
  cluster.may_have_transactions = true;
  write(Simulation::epoch - day, Simulation::epoch - day + 11, 1);
  committed = 10;
  for (int cycle = 0; cycle < 3; ++cycle) cluster.cycle();
  EXPECT_EQ(ambiguous_partitions(cluster.snapshot, cluster.subscription()), 1);
  EXPECT_EQ(cluster.time_lag().least, 0);
  EXPECT_NEAR(cluster.time_lag().most, 86'415, 865);
  EXPECT_EQ(cluster.subscription().stalled_seconds, 0);
  EXPECT_EQ(catch_up_seconds(cluster.snapshot, cluster.subscription()), 0);

  log.append(cluster.now + 3000);
  cluster.cycle();
  EXPECT_EQ(cluster.time_lag().least, 2);
  EXPECT_EQ(ambiguous_partitions(cluster.snapshot, cluster.subscription()), 0);
}

TEST_F(InTime, TheMarkerAllowanceIsTheTopicsOrElseTheSettingsOrElseTheClusters) {
  const auto allowance = [&] { return cluster.cycle().topics.at(0).marker_allowance; };
  EXPECT_EQ(allowance(), 0);
  cluster.rules.time_lag.marker_allowance = 2;
  EXPECT_EQ(allowance(), 2);
  cluster.rules.policies.marker_allowances["orders"] = 3;
  EXPECT_EQ(allowance(), 3);
}

TEST_F(InTime, ASawtoothIsNoStall) {
  write(Simulation::epoch, Simulation::epoch + hour, 25);
  std::mt19937_64 random(1);
  while (cluster.now < Simulation::epoch + hour - minute) {
    const Millis pause = std::uniform_int_distribution<Millis>(2500, 7500)(random);
    cycle_behind_by((cluster.now + pause) % 5000, pause);
    ASSERT_LE(cluster.subscription().stalled_seconds, 5);
  }
}

TEST_F(InTime, CatchingUpTakesTheBacklogOverTheGain) {
  write(Simulation::epoch - (10 * minute), Simulation::epoch + hour, 10);
  const auto after_consuming = [&](Offset records) {
    committed += records;
    cluster.cycle(minute);
    return catch_up_seconds(cluster.snapshot, cluster.subscription());
  };
  EXPECT_EQ(after_consuming(1), no_value);
  EXPECT_EQ(after_consuming(6000), infinity);
  EXPECT_EQ(after_consuming(18'000), 54'000 / 200);
  EXPECT_EQ(after_consuming(60'000), 0);
}

TEST_F(InTime, TheRetentionMarginIsWhatIsLeftOfTheRetention) {
  cluster.settings = {.retention = 1h, .deletes = true, .tiered = false};
  write(Simulation::epoch - (45 * minute), Simulation::epoch, 1000);
  cluster.cycle(0);
  EXPECT_EQ(cluster.time_lag().retention_margin, 900);
  cluster.settings->deletes = false;
  cluster.cycle(0);
  EXPECT_EQ(cluster.time_lag().retention_margin, no_value);
}

TEST_F(InTime, ThereIsNoRetentionMarginWhileTheAgeIsRough) {
  cluster.settings = {.retention = 168h, .deletes = true, .tiered = false};
  cluster.rules.time_lag.budget.rounds = 1;
  write(Simulation::epoch - (6 * day), Simulation::epoch - (5 * day), minute);
  write(Simulation::epoch - day, Simulation::epoch, hour);
  committed = 1000;
  bool was_bounded_and_rough = false;
  for (int cycle = 0; cycle < 15; ++cycle) {
    cluster.cycle(1);
    const auto margin = cluster.time_lag().retention_margin;
    was_bounded_and_rough |= !margin && cluster.time_lag().most < infinity;
    EXPECT_NEAR(margin.value_or(146'400), 146'400, 7 * 86'400 * 0.05);
  }
  EXPECT_TRUE(was_bounded_and_rough);
  EXPECT_NE(cluster.time_lag().retention_margin, no_value);
}

TEST_F(InTime, AStuckBackfillKeepsItsArrivalThroughACycleWithoutCommits) {
  write(Simulation::epoch, Simulation::epoch + hour, 100, -365 * day);
  for (int cycle = 0; cycle < 3; ++cycle) cycle_behind_by(2000);
  for (int cycle = 0; cycle < 100; ++cycle) cluster.cycle();
  cluster.unanswered = {"billing"};
  for (int cycle = 0; cycle < 10; ++cycle) cluster.cycle();
  cluster.unanswered.clear();
  cluster.cycle();
  EXPECT_NEAR(cluster.time_lag().least, 557, 5);
}

TEST_F(InTime, ARecordThatWasSeenToArriveIsNeverUnbounded) {
  write(Simulation::epoch, Simulation::epoch + minute, 10);
  cluster.rules.time_lag.budget.rounds = 1;
  cluster.cycle();
  for (Millis delay = 100; delay < 5000; delay += 700) {
    cycle_behind_by(delay);
    EXPECT_LT(cluster.time_lag().most, 6) << delay;
  }
}

TEST_F(InTime, OnACompactedTopicASilenceAfterTheCommitDoesNotHideItsAge) {
  cluster.settings->compacted = true;
  write(Simulation::epoch - (2 * day), Simulation::epoch - (2 * day) + 100, 1);
  write(Simulation::epoch - day, Simulation::epoch - day + 1000, 1);
  write(Simulation::epoch - minute, Simulation::epoch - minute + 100, 1);
  committed = 900;
  for (int cycle = 0; cycle < 6; ++cycle) cluster.cycle(1);
  EXPECT_NEAR(cluster.time_lag().least, 86'400, 864);
}

TEST(OverPartitions, TheLagIsTheGreatestOfThoseThatAreKnown) {
  Simulation cluster(4);
  cluster.rules.needs = cluster.rules.needs | Need::time_lag_of_each_partition;
  for (Index partition = 0; partition < 4; ++partition)
    cluster.logs[partition].append(Simulation::epoch - (minute << partition));
  cluster.commits["billing"] = {{0, 0}, {1, 0}, {2, 0}};
  cluster.leaderless = {2};
  cluster.cycle(0);
  EXPECT_EQ(cluster.time_lag().least, 120);
  EXPECT_THAT(cluster.snapshot.lag_seconds, testing::ElementsAre(60, 120, no_value));
  EXPECT_EQ(unknown_partitions(cluster.snapshot, cluster.subscription()), 2);
}

// Fifty members with a partition each, which commit every 5 s, and a tolerance of 1 s.
class Tolerance : public testing::Test {
 protected:
  static constexpr Index members = 50;

  Tolerance() {
    cluster.declare("billing", 1s);
    for (test::SimulatedLog& log : cluster.logs) {
      for (Millis time = Simulation::epoch - minute; time < Simulation::epoch + (45 * minute);
           time += between(1, 400))
        log.append(time - between(1, 20), time);
      phases.push_back(between(0, 4999));
      delays.push_back(50);
    }
  }
  Millis between(Millis least, Millis most) { return std::uniform_int_distribution(least, most)(random); }

  std::optional<double> floor_after_a_cycle() {
    cluster.now += between(2500, 7500);
    for (Index i = 0; i < members; ++i) {
      const Millis last_commit = cluster.now - ((cluster.now + phases[i]) % 5000);
      cluster.commits["billing"][i] = cluster.logs[i].end_at(last_commit - delays[i]);
    }
    cluster.cycle(0);
    return cluster.time_lag().floor;
  }

  // For how long the alert's condition has held, after that many minutes.
  Millis exceeded_after(Millis minutes) {
    for (const Millis end = cluster.now + (minutes * minute); cluster.now < end;) {
      if (!(floor_after_a_cycle() > 1)) met_at = cluster.now;
    }
    return cluster.now - met_at;
  }

  std::mt19937_64 random{7};
  Simulation cluster{members};
  std::vector<Millis> phases;
  std::vector<Millis> delays;
  Millis met_at = Simulation::epoch;
};

TEST_F(Tolerance, HealthyMembersStayUnderItThoughTheirLagIsNearlyAlwaysAbove) {
  while (cluster.now < Simulation::epoch + (10 * minute) - 7500) ASSERT_EQ(floor_after_a_cycle(), no_value);
  exceeded_after(1);
  while (cluster.now < Simulation::epoch + (44 * minute)) {
    ASSERT_THAT(floor_after_a_cycle(), Optional(testing::Lt(0.5)));
    ASSERT_GT(cluster.time_lag().least, 1);
  }
}

TEST_F(Tolerance, OneMemberThatIsThreeSecondsBehindExceedsItWithinTheWindow) {
  EXPECT_EQ(exceeded_after(11), 0);
  delays[17] = 3000;
  EXPECT_GE(exceeded_after(12), 2 * minute);
  EXPECT_THAT(cluster.time_lag().floor, Optional(DoubleNear(2.8, 0.5)));
  delays[17] = 50;
  EXPECT_EQ(exceeded_after(3), 0);
}

TEST_F(Tolerance, ACycleWithoutLookUpsDoesNotHideADelay) {
  delays[17] = 3000;
  exceeded_after(11);
  for (int i = 0; i < 8; ++i) {
    cluster.rules.time_lag.budget.rounds = 0;
    floor_after_a_cycle();
    cluster.rules.time_lag.budget.rounds = 5;
    ASSERT_GE(exceeded_after(2), 2 * minute);
  }
}

TEST_F(Tolerance, WithoutAnyLookUpsHealthyMembersStillStayUnderIt) {
  cluster.rules.time_lag.budget.rounds = 0;
  for (int i = 0; i < 40; ++i) ASSERT_EQ(exceeded_after(1), 0);
}

TEST_F(Tolerance, NeitherFloorNorMarginIsGivenWhileAPartitionCannotBeSeen) {
  cluster.settings = {.retention = 168h, .deletes = true, .tiered = false};
  delays[17] = 3000;
  exceeded_after(11);
  ASSERT_NE(cluster.time_lag().retention_margin, no_value);
  cluster.leaderless = {17};
  EXPECT_EQ(floor_after_a_cycle(), no_value);
  EXPECT_EQ(cluster.time_lag().retention_margin, no_value);
}

TEST_F(Tolerance, TheFloorStartsAgainAfterALongGap) {
  exceeded_after(11);
  cluster.now += minute;
  EXPECT_NE(floor_after_a_cycle(), no_value);
  cluster.now += 3 * minute;
  EXPECT_EQ(floor_after_a_cycle(), no_value);
}

TEST_F(InTime, ThreeGroupsThatAreAllBehindOnOnePartitionAreAllCaught) {
  std::mt19937_64 random(3);
  const auto between = [&](Millis least, Millis most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (Millis time = Simulation::epoch - minute; time < Simulation::epoch + (13 * minute);
       time += between(1, 60))
    log.append(time - between(1, 20), time);
  cluster.may_have_transactions = true;
  const std::map<std::string, Millis> phases{{"billing", 0}, {"audit", 1500}, {"backup", 3200}};
  while (cluster.now < Simulation::epoch + (11 * minute)) {
    cluster.now += between(2500, 7500);
    for (const auto& [group, phase] : phases) {
      cluster.declare(group, 1s);
      cluster.commits[group][0] = log.end_at(cluster.now - ((cluster.now + phase) % 5000) - 3000);
    }
    cluster.cycle(0);
  }
  for (const auto& [group, phase] : phases) EXPECT_GT(cluster.time_lag(group).floor, 1) << group;
}

}  // namespace
}  // namespace tidemark::model
