// Properties of the time-lag search, on seeded logs.
#include <gmock/gmock.h>

#include <ranges>

#include "support/simulation.hpp"
#include "support/traffic_shapes.hpp"

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;
using test::day;
using test::hour;
using test::Shape;
using test::SimulatedLog;
using test::Simulation;

constexpr Millis epoch = Simulation::epoch;

Millis between(std::mt19937_64& random, Millis least, Millis most) {
  return std::uniform_int_distribution(least, most)(random);
}

void fill(SimulatedLog& log, Shape shape, std::mt19937_64& random) {
  for (const Millis stamp : test::stamps_of(shape, 2000, epoch, random)) log.append(stamp);
}

double age_of(Millis time, const Simulation& cluster) {
  return static_cast<double>(std::max<Millis>(cluster.now - time, 0)) / 1000;
}

bool is_close(TimeLag lag, double truth) {
  return lag.least <= truth && truth <= lag.most && truth - lag.least <= std::max(0.1, truth / 100) + 1e-9;
}

std::size_t look_ups(const Simulation& cluster) {
  std::size_t count = 0;
  for (const auto& round : cluster.rounds) count += round.size();
  return count;
}

// A day of history and five minutes to come, with every kind of oddity that the seed chooses.
void fill_with_oddities(Simulation& cluster, std::mt19937_64& random) {
  SimulatedLog& log = cluster.logs[0];
  const Millis skew =
      std::to_array<Millis>({0, 0, -300, 300, -4000, 4000, hour / 2, -365 * day}).at(random() % 8);
  const Millis disorder = std::to_array<Millis>({0, 0, 50, 20'000}).at(random() % 4);
  const bool has_outliers = random() % 4 == 0;
  const Millis skewed_from = epoch + between(random, -day, 200'000);
  for (Millis time = epoch - day; time < epoch + 300'000;) {
    for (Millis size = between(random, 1, 20); size > 0; --size, time += between(random, 0, 3)) {
      Millis stamp = time + (time >= skewed_from ? skew : 0) - between(random, 0, disorder);
      if (has_outliers && random() % 200 == 0)
        stamp = random() % 2 == 0 ? -1 : time + between(random, 0, day);
      log.append(stamp, time);
    }
    time += between(random, 0, time < epoch - hour ? hour : (time < epoch - 60'000 ? 60'000 : 8000));
  }
  const Offset end = log.end_at(epoch);
  if (random() % 3 == 0) log.first_segment_end = log.start = between(random, 0, end / 2);
  if (random() % 3 == 0 && !has_outliers && disorder == 0 && skew == 0) {
    cluster.settings->compacted = true;
    for (Offset offset = 0; offset < end - 1; ++offset) {
      if (random() % 10 != 0) log.compact_away(offset);
    }
  }
  cluster.brokers.tells_max_timestamp = random() % 4 != 0;
  cluster.rules.time_lag.budget.rounds = 1 + (random() % 5);
}

TEST(Search, TheRunningMaximumOrTheArrivalAlwaysLiesInsideTheBounds) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937_64 random(seed);
    Simulation cluster;
    fill_with_oddities(cluster, random);
    const SimulatedLog& log = cluster.logs[0];
    for (int cycle = 0; cycle < 25; ++cycle) {
      cluster.now += between(random, 2500, 7500);
      const Offset end = log.end_at(cluster.now);
      if (cycle % 6 == 0) cluster.commits["stuck"][0] = between(random, log.start, end - 1);
      cluster.commits["close"][0] = std::max(log.start, end - between(random, 1, 40));
      cluster.cycle(0);
      for (const auto& [group, offsets] : cluster.commits) {
        const TimeLag lag = cluster.time_lag(group);
        const auto holds = [&](Millis time) {
          return lag.least <= age_of(time, cluster) && age_of(time, cluster) <= lag.most;
        };
        ASSERT_GE(lag.least, 0);
        ASSERT_TRUE(holds(log.running_maximum(offsets.at(0))) || holds(log.arrival(offsets.at(0))))
            << "seed " << seed << ", cycle " << cycle << ", " << group;
      }
    }
  }
}

TEST(Search, ComesToRestOnAnyLogOnceNothingMoves) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937_64 random(seed);
    Simulation cluster;
    fill_with_oddities(cluster, random);
    cluster.rules.time_lag.budget.rounds = 5;
    cluster.now += hour;
    cluster.commits["billing"][0] =
        between(random, cluster.logs[0].start, cluster.logs[0].end_at(cluster.now) - 1);
    for (int cycle = 0; cycle < 12; ++cycle) cluster.cycle();
    ASSERT_EQ(look_ups(cluster), 0) << "seed " << seed;
  }
}

class OnEachShape : public testing::TestWithParam<Shape> {};

INSTANTIATE_TEST_SUITE_P(Search, OnEachShape,
                         testing::Values(Shape::steady, Shape::bursty, Shape::idle_then_busy));

TEST_P(OnEachShape, OneGroupIsWithinOnePercentByTheThirdCycle) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937_64 random(seed);
    Simulation cluster;
    fill(cluster.logs[0], GetParam(), random);
    const Offset committed = cluster.commits["billing"][0] = between(random, 0, 1999);
    for (int cycle = 0; cycle < 3; ++cycle) cluster.cycle();
    ASSERT_TRUE(is_close(cluster.time_lag(), age_of(cluster.logs[0].arrival(committed), cluster)))
        << "seed " << seed;
  }
}

// A partition gets five probes a cycle, however many groups have their oldest record on it.
TEST_P(OnEachShape, ThreeGroupsThatShareThreePartitionsRarelyNeedMoreCycles) {
  std::ptrdiff_t late = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937_64 random(seed);
    Simulation cluster(3);
    std::map<std::string, Millis> oldest{{"a", epoch}, {"b", epoch}, {"c", epoch}};
    for (Index partition = 0; partition < 3; ++partition) {
      fill(cluster.logs[partition], GetParam(), random);
      for (auto& [group, time] : oldest) {
        cluster.declare(group, 5s);
        const Offset committed = cluster.commits[group][partition] = between(random, 0, 1999);
        time = std::min(time, cluster.logs[partition].arrival(committed));
      }
    }
    const auto imprecise_after = [&](int cycles) {
      while (cycles-- > 0) cluster.cycle();
      return std::ranges::count_if(oldest, [&](const auto& entry) {
        return !is_close(cluster.time_lag(entry.first), age_of(entry.second, cluster));
      });
    };
    late += imprecise_after(3);
    ASSERT_EQ(imprecise_after(2), 0) << "seed " << seed;
  }
  EXPECT_LE(late, GetParam() == Shape::bursty ? 9 : 3);
}

TEST(Search, FindsTheFirstRecordThatDeleteRecordsLeft) {
  Simulation cluster;
  for (Millis age = 1000; age > 0; --age) cluster.logs[0].append(epoch - (age * 60'000));
  cluster.logs[0].first_segment_end = cluster.logs[0].start = 400;
  cluster.commits["billing"][0] = 100;
  for (int cycle = 0; cycle < 4; ++cycle) cluster.cycle(1);
  EXPECT_TRUE(is_close(cluster.time_lag(), age_of(cluster.logs[0].arrival(400), cluster)));
}

TEST(Search, DoesNotCreepThroughASteadyDayThatASilenceFollows) {
  Simulation cluster;
  for (Millis time = epoch - (6 * day); time < epoch - (5 * day); time += 60'000)
    cluster.logs[0].append(time);
  cluster.logs[0].append(epoch - hour);
  cluster.commits["billing"][0] = 1000;
  for (int cycle = 0; cycle < 2; ++cycle) cluster.cycle();
  EXPECT_TRUE(is_close(cluster.time_lag(), age_of(cluster.logs[0].arrival(1000), cluster)));
}

TEST(Search, TakesNoAnswerAsNoProof) {
  Simulation cluster;
  for (int i = 0; i < 100; ++i) cluster.logs[0].append(-1, epoch - day);
  cluster.commits["billing"][0] = 50;
  cluster.cycle();
  cluster.cycle(60'000);
  EXPECT_NEAR(cluster.time_lag().least, 60, 0.01);
  EXPECT_EQ(cluster.time_lag().most, std::numeric_limits<double>::infinity());
}

TEST(Search, GroupsShareWhatIsLearnt) {
  std::mt19937_64 random(1);
  Simulation cluster;
  fill(cluster.logs[0], Shape::bursty, random);
  cluster.commits["billing"][0] = 1234;
  for (int cycle = 0; cycle < 3; ++cycle) cluster.cycle();

  cluster.commits["audit"][0] = 1234;
  cluster.cycle();

  EXPECT_EQ(look_ups(cluster), 0);
  EXPECT_EQ(cluster.time_lag("audit").least, cluster.time_lag().least);
}

TEST(Search, LeavesAloneAPartitionThatCannotHoldTheOldestRecord) {
  Simulation cluster(2);
  cluster.logs[0].append(epoch - day);
  for (Millis time = epoch; time < epoch + 60'000; time += 10) cluster.logs[1].append(time);
  cluster.commits["billing"] = {{0, 0}, {1, 1}};
  cluster.cycle(1);
  cluster.commits["billing"][1] = 250;
  cluster.cycle();
  EXPECT_EQ(look_ups(cluster), 0);
  EXPECT_NEAR(cluster.time_lag().least, 86'405, 0.1);
}

TEST(Search, KeepsFewMarksHoweverLongItRuns) {
  Simulation cluster;
  for (Millis time = epoch; time < epoch + (2 * hour); time += 100) cluster.logs[0].append(time);
  cluster.commits["abandoned"][0] = 0;
  while (cluster.now < epoch + (2 * hour) - 5000) {
    cluster.commits["billing"][0] = cluster.logs[0].end_at(cluster.now - 600'000);
    cluster.cycle();
  }
  const LogTimes& times = cluster.history.topics.at("orders").times.at(0);
  EXPECT_LE(times.arrivals.size() + times.stamps.size(), 80);
  EXPECT_NEAR(cluster.time_lag().least, 605, 6.1);
}

// Each of 40 groups reads a partition of its own.
class Budgeted : public testing::Test {
 protected:
  Budgeted() {
    std::mt19937_64 random(1);
    for (Index partition = 0; partition < 40; ++partition) {
      fill(cluster.logs[partition], Shape::steady, random);
      cluster.commits[group(partition)][partition] = 1000;
    }
  }
  static std::string group(Index number) { return "group-" + std::to_string(100 + number); }
  [[nodiscard]] bool is_measured(Index number) const {
    return is_close(cluster.time_lag(group(number)), age_of(cluster.logs[number].arrival(1000), cluster));
  }

  Simulation cluster{40};
};

TEST_F(Budgeted, NoCycleExceedsItsRoundsOrLookUps) {
  cluster.rules.time_lag.budget = {.rounds = 3, .look_ups = 20};
  cluster.cycle();
  EXPECT_EQ(cluster.rounds.size(), 3);
  EXPECT_EQ(look_ups(cluster), 20);
  EXPECT_EQ(cluster.time_lag(group(39)).most, std::numeric_limits<double>::infinity());
}

TEST_F(Budgeted, ADeclaredGroupComesFirst) {
  cluster.rules.time_lag.budget.look_ups = 5;
  cluster.declare(group(39));
  cluster.cycle();
  for (const auto& round : cluster.rounds | std::views::take(2)) EXPECT_EQ(round.at(0).partition, 39);
}

TEST_F(Budgeted, NoGroupIsStarvedByDeclaredOnesThatAlwaysNeedMore) {
  cluster.rules.time_lag.budget.look_ups = 10;
  std::mt19937_64 random(2);
  for (Index partition = 0; partition < 30; ++partition) {
    cluster.declare(group(partition));
    for (Millis time = epoch; time < epoch + 500'000; time += between(random, 1, 100))
      cluster.logs[partition].append(time);
  }
  for (int cycle = 0; cycle < 80; ++cycle) {
    for (Index partition = 0; partition < 30; ++partition)
      cluster.commits[group(partition)][partition] = cluster.logs[partition].end_at(cluster.now + 2000);
    cluster.cycle();
    ASSERT_EQ(look_ups(cluster), 10);
  }
  for (Index partition = 30; partition < 40; ++partition) EXPECT_TRUE(is_measured(partition)) << partition;
}

TEST_F(Budgeted, APartitionWhoseLookUpFailsIsAskedOnceACycle) {
  std::size_t asked = 0;
  cluster.brokers.ask = [&](std::span<const LookUp> round) {
    asked += round.size();
    return std::vector<LookUp>();
  };
  cluster.cycle();
  EXPECT_EQ(asked, 40);
}

// A record a minute for a day, of which the last two hours are local.
class Tiered : public testing::Test {
 protected:
  Tiered() {
    for (Millis time = epoch - day; time < epoch; time += 60'000) log.append(time);
    log.local_start = log.end_at(epoch - (2 * hour));
    cluster.commits["billing"][0] = log.end_at(epoch - hour - 1);
  }
  TimeLag after_three_cycles() {
    for (int cycle = 0; cycle < 3; ++cycle) cluster.cycle(1000);
    return cluster.time_lag();
  }

  Simulation cluster;
  SimulatedLog& log = cluster.logs[0];
};

TEST_F(Tiered, WithoutSettingsNoTimeBeforeTheStartIsKnownToBeLocal) {
  cluster.settings.reset();
  EXPECT_EQ(after_three_cycles().most, std::numeric_limits<double>::infinity());
  for (Millis time = cluster.now + 1; time < epoch + 20'000; time += 10) log.append(time);
  cluster.cycle();
  cluster.commits["billing"][0] = log.end_at(cluster.now + 2000);
  cluster.cycle();
  EXPECT_NEAR(cluster.time_lag().least, 3, 0.11);
  EXPECT_EQ(log.remote_reads, 0);
}

TEST_F(Tiered, TheLocalRetentionSaysWhatIsLocal) {
  cluster.settings = {.tiered = true, .local_retention = 2h};
  cluster.commits["older"][0] = 5;
  EXPECT_TRUE(is_close(after_three_cycles(), 3603));
  EXPECT_NEAR(cluster.time_lag("older").least, 7200, 5);
  EXPECT_EQ(log.remote_reads, 0);
}

TEST_F(Tiered, RemoteRecordsAreSearchedOnlyOnRequest) {
  cluster.settings->tiered = true;
  cluster.rules.time_lag.may_read_remote = true;
  cluster.commits["billing"][0] = 60;
  EXPECT_TRUE(is_close(after_three_cycles(), (23 * 3600) + 3));
  EXPECT_GT(log.remote_reads, 0);
}

}  // namespace
}  // namespace tidemark::model
