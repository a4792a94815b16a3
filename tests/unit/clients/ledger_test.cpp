#include "clients/ledger.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace tidemark::clients {
namespace {

using namespace std::chrono_literals;
using model::Duration;
using model::Measure;
using Outcome = Ledger::Outcome;
using testing::DoubleNear;
using testing::Optional;

Report from_plugin(const std::string& instance, Duration age, double sent) {
  return {.client = {"", "shop", "writer"},
          .source = "plugin",
          .type = "producer",
          .instance = instance,
          .age = age,
          .readings = {{Measure::sent, "orders", sent}, {Measure::failed, "orders", 0}}};
}

Report from_statistics(Duration age, double sent) {
  Report report = from_plugin("statistics", age, sent);
  report.source = statistics_source;
  report.readings.pop_back();
  return report;
}

Report of_handle(Report report, std::chrono::microseconds created) {
  report.handle = {"writer#producer-1", created};
  return report;
}

class LedgerTest : public testing::Test {
 protected:
  Outcome add(const Report& report) { return ledger.add({report}, now); }
  model::Counter counter(Measure measure = Measure::sent) {
    return ledger.totals(now).counters.at({measure, {"", "shop", "writer"}, "", "orders"});
  }

  model::Instant now{24h};
  Ledger ledger{{.max_instances = 100}, now};
};

TEST_F(LedgerTest, AddsInstancesAndIgnoresRepeatedAndLateReports) {
  add(from_plugin("a", 10s, 100));
  add(from_plugin("b", 10s, 50));
  EXPECT_EQ(add(from_plugin("a", 10s, 100)), Outcome::accepted);
  EXPECT_EQ(add(from_plugin("a", 5s, 40)), Outcome::stale);
  EXPECT_EQ(counter().total, 150);
  EXPECT_EQ(counter().per_second, 15);
  EXPECT_EQ(counter(Measure::failed).per_second, 0);
}

TEST_F(LedgerTest, AClientsOwnMeanIsWeighedByItsRateAndStandsForOneWindow) {
  for (const auto& [instance, mean] : {std::pair{"a", OwnMean{0.010, 3}}, {"b", OwnMean{0.002, 1}}}) {
    Report report = from_plugin(instance, 10s, 1);
    report.latency = mean;
    report.closed = true;
    add(report);
  }
  const model::RoundTrips trips =
      ledger.totals(now + 59s).own_means.at({Measure::requests, {"", "shop", "writer"}});
  EXPECT_DOUBLE_EQ(trips.seconds / trips.count, 0.008);
  EXPECT_THAT(ledger.totals(now + 61s).own_means, testing::IsEmpty());
}

TEST_F(LedgerTest, TheRateIsSteadyBetweenReports) {
  for (int second = 1; second <= 200; ++second) {
    now += 1s;
    if (second % 5 == 1) add(from_plugin("a", second * 1s, second * 100));
    if (second % 5 == 3) add(from_plugin("b", second * 1s, second * 20));
    if (second >= 3) {
      ASSERT_THAT(counter().per_second, Optional(DoubleNear(120, 1e-6))) << second;
    }
  }
}

TEST_F(LedgerTest, TwentyRestartsCauseNoSpikeNoFallAndNoNewSeries) {
  double total = 0;
  for (int life = 0; life < 20; ++life) {
    for (int age = 5; age <= 20; age += 5) {
      now += 5s;
      Report report = from_plugin(std::to_string(life), age * 1s, age * 100);
      report.closed = age == 20;
      add(report);
      ASSERT_EQ(counter().total, total += 500);
      ASSERT_THAT(counter().per_second, Optional(DoubleNear(100, 1e-6)));
      ASSERT_EQ(ledger.totals(now).counters.size(), 2);
    }
  }
}

TEST_F(LedgerTest, AnOldClientIsCountedFromWhenItIsFirstSeen) {
  add(from_plugin("a", 10h, 5'000'000));
  EXPECT_EQ(counter().total, 0);
  EXPECT_EQ(counter().per_second, std::nullopt);
  now += 5s;
  add(from_plugin("a", 10h + 5s, 5'000'500));
  EXPECT_EQ(counter().total, 500);
  EXPECT_EQ(counter().per_second, 100);
}

TEST_F(LedgerTest, ASilentClientsRateFallsAndThenItsSeriesGo) {
  add(from_plugin("a", 60s, 6000));
  now += 70s;
  EXPECT_EQ(counter().per_second, 0);
  now += 51s;
  EXPECT_TRUE(ledger.totals(now).counters.empty());
  EXPECT_TRUE(ledger.totals(now).instances.empty());
}

TEST_F(LedgerTest, AClientWithBothSourcesIsCountedOnceWhicheverComesFirst) {
  add(of_handle(from_statistics(1s, 60), 7'000'000us));
  add(of_handle(from_plugin("a", 2s, 100), 7'000'040us));
  add(of_handle(from_statistics(3s, 300), 7'000'000us));
  EXPECT_EQ(counter().total, 100);
  EXPECT_EQ(counter().per_second, 50);
  EXPECT_EQ(ledger.totals(now).instances.size(), 1);
}

TEST_F(LedgerTest, AnotherProcessesStatisticsCountAndMakeFailuresUnknown) {
  add(of_handle(from_plugin("a", 2s, 100), 7s));
  add(of_handle(from_statistics(2s, 60), 9s));
  EXPECT_EQ(counter().total, 160);
  EXPECT_EQ(ledger.totals(now).counters.size(), 1);
}

TEST_F(LedgerTest, AClientThatLearnsItsClusterMovesThereWhole) {
  add(from_plugin("a", 1s, 10));
  Report connected = from_plugin("a", 2s, 30);
  connected.client.cluster = "production";
  add(connected);
  const model::Totals totals = ledger.totals(now);
  EXPECT_EQ(totals.counters.size(), 2);
  EXPECT_EQ(totals.counters.at({Measure::sent, connected.client, "", "orders"}).total, 30);
}

TEST_F(LedgerTest, LearningTheClusterCausesNoSpike) {
  ledger = {{.rate_window = 10s}, now};
  add(from_plugin("a", 100s, 10'000));
  Report connected = from_plugin("a", 105s, 10'500);
  connected.client.cluster = "production";
  now += 5s;
  add(connected);
  EXPECT_THAT(ledger.totals(now).counters.at({Measure::sent, connected.client, "", "orders"}).per_second,
              Optional(DoubleNear(100, 1e-6)));
}

TEST_F(LedgerTest, ReportsThatWereHeldUpCauseNoSpike) {
  const model::Instant start = now;
  for (int age = 5; age <= 200; age += 5) {
    now = start + (age > 60 && age < 100 ? 100s : age * 1s);
    add(from_plugin("a", age * 1s, age * 100));
    ASSERT_LE(counter().per_second, 100.001) << age;
  }
  EXPECT_THAT(counter().per_second, Optional(DoubleNear(100, 1e-6)));
}

TEST_F(LedgerTest, AClientWhoseClockPausedGetsItsRateBack) {
  for (int age = 5; age <= 200; age += 5) {
    now += age == 50 ? 100s : 5s;
    add(from_plugin("a", age * 1s, age * 100));
  }
  EXPECT_THAT(counter().per_second, Optional(DoubleNear(100, 1e-6)));
}

TEST_F(LedgerTest, ShortJobsAreSpreadOverTheWindowEvenPastTheirExpiry) {
  ledger = {{.rate_window = 300s, .expiry = 60s}, now};
  now += 1h;
  for (int job = 1; job <= 10; ++job) {
    now += 29s;
    Report report = from_plugin(std::to_string(job), 100ms, 3000);
    report.closed = true;
    add(report);
    ASSERT_THAT(counter().per_second, Optional(DoubleNear(job * 10, 1e-6)));
  }
  EXPECT_TRUE(ledger.totals(now + 61s).counters.empty());
}

TEST_F(LedgerTest, AnotherApplicationThatStartedAtOnceIsNoTwin) {
  Report other = of_handle(from_statistics(2s, 60), 7'020ms);
  other.client.application = "billing";
  add(other);
  add(of_handle(from_plugin("a", 2s, 100), 7s));
  EXPECT_EQ(ledger.totals(now).instances.size(), 2);
}

TEST_F(LedgerTest, ForkedWorkersEachFindTheirOwnTwin) {
  Report second = of_handle(from_statistics(1s, 20), 7'003'000us);
  second.instance = "second";
  add(of_handle(from_plugin("a", 1s, 10), 7'000'010us));
  add(second);
  add(of_handle(from_statistics(1s, 10), 7'000'000us));
  add(of_handle(from_plugin("b", 1s, 20), 7'003'010us));
  EXPECT_EQ(counter().total, 30);
  EXPECT_EQ(ledger.totals(now).instances.size(), 1);
}

TEST_F(LedgerTest, LeavesOutWhatTheFiltersDo) {
  ledger = {{.keep_topic = [](auto topic) { return topic != "orders"; },
             .keep_group = [](auto group) { return group != "hidden"; }},
            now};
  add(from_plugin("a", 1s, 10));
  add({.type = "consumer",
       .group = "hidden",
       .readings = {{Measure::consumed, "kept", 1}},
       .owned = {{"kept", 0, 5}}});
  EXPECT_TRUE(ledger.totals(now).counters.empty());
  EXPECT_TRUE(ledger.totals(now).lag.empty());
}

TEST_F(LedgerTest, AnApplicationHoldsNoMoreThanStaysFreeUntilItsInstancesExpire) {
  const auto fill = [&](const std::string& application) {
    Report report = from_plugin("", 1s, 1);
    report.client.application = application;
    int taken = 0;
    for (int i = 0; i < 100; ++i) {
      report.instance = std::to_string(i);
      taken += add(report) == Outcome::accepted ? 1 : 0;
    }
    return taken;
  };
  EXPECT_EQ(fill("shop"), 50);
  EXPECT_EQ(fill("second"), 25);
  EXPECT_EQ(fill("third"), 12);
  EXPECT_EQ(add(from_plugin("0", 2s, 2)), Outcome::accepted);
  EXPECT_EQ(counter().total, 51);
  now += 3min;
  EXPECT_EQ(fill("fourth"), 50);
}

TEST_F(LedgerTest, AtItsShareAClientThatBeginsToFailStillShowsItsFailures) {
  ledger.set_rules({.max_counters = 2});
  add(from_plugin("a", 1s, 1));
  Report failing = from_plugin("a", 2s, 1);
  failing.readings.back().value = 7;
  failing.readings.push_back({Measure::errors, "_MSG_TIMED_OUT", 7});
  EXPECT_EQ(add(failing), Outcome::over_limit);
  EXPECT_EQ(counter(Measure::failed).total, 7);
  EXPECT_EQ(ledger.totals(now).counters.size(), 2);
}

TEST_F(LedgerTest, ShortLivedClientsWithNewApplicationNamesHaveOneShare) {
  for (int i = 0; i < 100; ++i) {
    Report report = from_plugin("a", 1s, 1);
    report.client.application = std::to_string(i);
    add(report);
    report.closed = true;
    EXPECT_EQ(add(report), i < 50 ? Outcome::accepted : Outcome::over_limit);
  }
}

TEST_F(LedgerTest, WhateverTheOrderOfRestartsRepeatsAndResetsCountersRiseToTheTrueSums) {
  struct Instance {
    Report report;
    std::map<std::string, double> counts;
  };
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Ledger merged({.expiry = 1h}, now);
    std::array<Instance, 4> instances;
    std::map<std::string, double> truth;
    for (int step = 0; step < 200; ++step) {
      auto& [report, counts] = instances.at(random() % instances.size());
      const Report earlier = report;
      if (report.instance.empty() || random() % 10 == 0) {
        report = from_plugin(std::to_string(step), 0s, 0);
        counts.clear();
      }
      const std::string topic = std::to_string(random() % 3);
      // A count that starts again is known by its fall.
      if (counts[topic] > 100 && random() % 10 == 0) counts[topic] = 0;
      const auto growth = static_cast<double>(random() % 100);
      truth[topic] += growth;
      report.age += 1s;
      report.readings = {{Measure::sent, topic, counts[topic] += growth}};
      now += 100ms;
      merged.add({report}, now);
      if (!earlier.instance.empty() && random() % 3 == 0) merged.add({earlier}, now);

      for (const auto& [key, total] : merged.totals(now).counters)
        ASSERT_EQ(total.total, truth.at(key.subject)) << seed;
    }
  }
}

TEST_F(LedgerTest, LostAndReorderedReportsStillAddUpExactly) {
  std::mt19937 random(11);
  std::vector<Report> reports;
  std::array<double, 5> sent{};
  for (int age = 1; age <= 100; ++age) {
    for (std::size_t i = 0; i < sent.size(); ++i) {
      sent.at(i) += static_cast<double>(random() % 1000);
      if (age == 100 || random() % 3 != 0)
        reports.push_back(from_plugin(std::to_string(i), age * 1s, sent.at(i)));
    }
  }
  std::ranges::shuffle(reports, random);
  double total = 0;
  for (const Report& report : reports) {
    now += 100ms;
    add(report);
    ASSERT_GE(counter().total, total);
    ASSERT_GE(counter().per_second, 0);
    total = counter().total;
  }
  EXPECT_EQ(total, std::accumulate(sent.begin(), sent.end(), 0.0));
}

}  // namespace
}  // namespace tidemark::clients
