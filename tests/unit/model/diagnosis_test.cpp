#include "model/diagnosis.hpp"

#include <gmock/gmock.h>

#include "model/text.hpp"
#include "support/observations.hpp"

namespace tidemark::model {
namespace {

using testing::HasSubstr;

// Group "billing" on three partitions, watched every five seconds.
class Diagnosis : public testing::Test {
 protected:
  struct Flow {
    Offset backlog = 0;
    // Per second.
    Offset produced = 10;
    Offset consumed = 10;
  };

  // Returns the causes' names.
  std::string watch(int seconds) {
    for (int second = 0; second <= seconds; second += 5) {
      const Instant at{std::chrono::hours(1) + std::chrono::seconds(second)};
      std::vector<std::optional<Offset>> ends;
      std::vector<Commit> commits;
      for (const Flow& flow : flows) {
        commits.push_back({static_cast<Index>(ends.size()), 100 + (flow.consumed * second)});
        ends.emplace_back(100 + flow.backlog + (flow.produced * second));
      }
      Observation observation = test::orders(at, ends, commits);
      MembershipBuilder builder(observation.layout);
      for (int i = 0; i < members; ++i) {
        builder.add_member(std::to_string(i), "reader-" + std::to_string(i), "/10.0.0." + std::to_string(i));
        if (i < 3) builder.assign("orders", std::array{i});
      }
      observation.groups[0].membership = std::move(builder).finish(
          members > 0 ? GroupState::stable : GroupState::empty, rebalances ? second : 1);
      alter(observation);
      snapshots = {std::make_shared<const Snapshot>(advance(history, std::move(observation), rules, at))};
    }
    group = rank_groups(snapshots).at(0);
    std::string names;
    for (const Suspicion& one : diagnose(group))
      names += (names.empty() ? "" : " ") + std::string(name(one.cause));
    return names;
  }

  [[nodiscard]] std::string likeliest() const { return diagnose(group).at(0).text; }

  std::array<Flow, 3> flows;
  int members = 3;
  bool rebalances = false;
  std::function<void(Observation&)> alter = [](Observation&) {};
  GroupPolicy policy;
  Rules rules{.needs = {Need::time_lag},
              .policies = {.of_group = [this](std::string_view) { return &policy; }}};
  History history;
  std::vector<std::shared_ptr<const Snapshot>> snapshots;
  RankedGroup group;
};

TEST_F(Diagnosis, FindsNothingInAGroupThatKeepsUpEvenWithSpareMembers) {
  members = 5;
  EXPECT_EQ(watch(120), "");
  EXPECT_EQ(group.lag.standing, Standing::ok);
}

class ShareDiagnosis : public Diagnosis {
 protected:
  std::string watch_told(const std::vector<ShareLag>& lags, bool is_whole = true) {
    policy.max_lag = 100;
    alter = [=](Observation& observation) {
      Group& share = observation.groups[0];
      share.type = GroupType::share;
      share.commits.reset();
      share.share_lags = lags;
      share.has_whole_share_lags = is_whole;
    };
    return watch(0);
  }
};

TEST_F(ShareDiagnosis, HoldsTheSumOfATopicsPartitionsAgainstTheTolerance) {
  members = 0;
  EXPECT_EQ(watch_told({{0, 50}, {1, 50}, {2, 0}}), "");
  EXPECT_EQ(group.lag.standing, Standing::ok);
  EXPECT_EQ(watch_told({{0, 50}, {1, 50}, {2, 1}}), "no_members");
  EXPECT_EQ(group.lag.standing, Standing::past_tolerance);
  EXPECT_EQ(group.lag.records, 101);
}

TEST_F(ShareDiagnosis, LagThatIsUnreadOrReadInPartIsUnknown) {
  for (const std::vector<ShareLag>& lags : {std::vector<ShareLag>{}, {{0, 5}}}) {
    EXPECT_EQ(watch_told(lags, false), "unreadable");
    EXPECT_EQ(group.lag.standing, Standing::unknown);
    EXPECT_EQ(group.lag.records, std::nullopt);
  }
}

TEST_F(ShareDiagnosis, APartitionWithRecordsAndNoLagYetLeavesItUndecided) {
  watch_told({{0, 5}, {2, 5}});
  EXPECT_EQ(group.lag.standing, Standing::undecided);
  EXPECT_EQ(group.lag.uncounted_partitions, 1);
}

TEST_F(ShareDiagnosis, IsWithinATimeOnlyWithoutABacklog) {
  policy.max_lag_time = std::chrono::seconds(30);
  watch_told({{0, 0}, {1, 0}, {2, 0}});
  EXPECT_EQ(group.lag.standing, Standing::ok);
  watch_told({{0, 0}, {1, 1}, {2, 0}});
  EXPECT_EQ(group.lag.standing, Standing::undecided);
}

TEST_F(Diagnosis, ABusyGroupBetweenTwoCommitsIsNotBehind) {
  flows.fill({.backlog = 3000, .produced = 1000, .consumed = 1000});
  EXPECT_EQ(watch(120), "");
  EXPECT_EQ(group.lag.standing, Standing::ok);
}

TEST_F(Diagnosis, MembersThatHaveJustLeftAreMissedThoughTheRateRemembersThem) {
  flows.fill({.backlog = 3000});
  alter = [](Observation& observation) {
    if (observation.commits_at.time_since_epoch() > std::chrono::seconds(3625))
      observation.groups[0].membership.emplace();
  };
  EXPECT_EQ(watch(30), "no_members");
}

TEST_F(Diagnosis, APartitionWithRecordsAndNoCommitLeavesItUndecided) {
  alter = [](Observation& observation) { observation.groups[0].commits->pop_back(); };
  EXPECT_EQ(watch(10), "uncommitted_partitions");
  EXPECT_EQ(group.lag.standing, Standing::undecided);
  alter = [](Observation& observation) { observation.groups[0].commits->clear(); };
  EXPECT_EQ(watch(10), "uncommitted_partitions");
}

TEST_F(Diagnosis, AFloorThatHasSeenNoCommitCondemnsNobody) {
  policy.max_lag_time = std::chrono::milliseconds(1);
  rules.needs = rules.needs | Need::time_lag_floors;
  rules.time_lag.floor_window = std::chrono::seconds(20);
  flows.fill({.backlog = 10, .consumed = 0});
  watch(30);
  ASSERT_GT(group.subscriptions[0].time_lag->floor, 1);
  EXPECT_EQ(group.lag.standing, Standing::undecided);
}

TEST_F(Diagnosis, NamesTheLackOfMembersAndNotWhatFollowsFromIt) {
  members = 0;
  flows.fill({.consumed = 0});
  EXPECT_EQ(watch(120), "no_members");
}

TEST_F(Diagnosis, DoesNotMissMembersInAGroupWhoseCommitsMoveWithoutThem) {
  members = 0;
  flows.fill({.backlog = 5000, .consumed = 20});
  EXPECT_EQ(watch(60), "catching_up");
  EXPECT_THAT(likeliest(), HasSubstr("in about 7.3 min"));
}

TEST_F(Diagnosis, NamesAStuckPartitionAndItsOwnerHoweverSmallItsBacklog) {
  flows[1] = {.backlog = 1, .produced = 0, .consumed = 0};
  EXPECT_EQ(watch(90), "stuck_partition");
  EXPECT_EQ(
      likeliest(),
      R"(Partition 1 of topic "orders" is stuck: 1 record waits and its commit has not moved for at least 90 s. )"
      R"(Its owner is client "reader-1" on 10.0.0.1.)");
}

TEST_F(Diagnosis, NamesAHotPartitionAndItsOwner) {
  flows[2] = {.produced = 100, .consumed = 50};
  EXPECT_EQ(watch(90), "hot_partition outrun");
  EXPECT_THAT(likeliest(),
              testing::AllOf(HasSubstr("Partition 2 "), HasSubstr("100%"), HasSubstr("reader-2")));
}

TEST_F(Diagnosis, SeesProducersOutrunIt) {
  flows.fill({.produced = 30});
  EXPECT_EQ(watch(60), "outrun");
  EXPECT_THAT(likeliest(), HasSubstr("takes in 90 records a second, and the group commits 30"));
}

TEST_F(Diagnosis, SaysWhenMoreMembersCannotHelp) {
  members = 5;
  flows.fill({.backlog = 500});
  EXPECT_EQ(watch(30), "idle_members not_gaining");
  EXPECT_THAT(likeliest(), HasSubstr("2 of 5 idle"));
}

TEST_F(Diagnosis, NamesPartitionsThatNoMemberOwns) {
  members = 2;
  flows[2] = {.consumed = 0};
  EXPECT_EQ(watch(120), "unowned_partitions");
}

TEST_F(Diagnosis, NamesConstantRebalancingBeforeAnyLagShows) {
  rebalances = true;
  EXPECT_EQ(watch(10), "");
  history = {};
  EXPECT_EQ(watch(15), "rebalancing");
}

TEST_F(Diagnosis, OneDeploymentIsNoStormAndAStormIsForgotten) {
  alter = [](Observation& observation) {
    const auto seconds =
        (observation.commits_at.time_since_epoch() - std::chrono::hours(1)) / std::chrono::seconds(1);
    observation.groups[0].membership->epoch = static_cast<int>(seconds < 650 ? std::min(seconds, 30L) : 50);
  };
  EXPECT_EQ(watch(700), "");
}

TEST_F(Diagnosis, WhatCannotBeReadIsUnknownAndNotOk) {
  alter = [](Observation& observation) { observation.layout.partitions[1].high_watermark.reset(); };
  EXPECT_EQ(watch(10), "unreadable");
  EXPECT_EQ(group.lag.standing, Standing::unknown);
  EXPECT_EQ(group.lag.records, std::nullopt);
  alter = [](Observation& observation) { observation.groups[0].commits.reset(); };
  EXPECT_EQ(watch(0), "unreadable");
  EXPECT_EQ(group.lag.standing, Standing::unknown);
}

TEST_F(Diagnosis, NamesLostRecords) {
  flows.fill({.backlog = 50, .produced = 0, .consumed = 0});
  alter = [](Observation& observation) { observation.layout.partitions[0].log_start = 140; };
  EXPECT_EQ(watch(10), "records_lost");
}

TEST_F(Diagnosis, AToleranceInTimeIsJudgedByTheFloorAndUndecidedUntilThereIsOne) {
  policy.max_lag_time = std::chrono::seconds(1);
  rules.needs = rules.needs | Need::time_lag_floors;
  flows.fill({.backlog = 200});
  watch(60);
  EXPECT_EQ(group.lag.standing, Standing::undecided);
  history = {};
  watch(700);
  EXPECT_EQ(group.lag.standing, Standing::past_tolerance);
  policy.max_lag_time = std::chrono::hours(1);
  EXPECT_EQ(rank_groups(snapshots).at(0).lag.standing, Standing::ok);
  policy.max_lag = 599;
  EXPECT_EQ(rank_groups(snapshots).at(0).lag.standing, Standing::past_tolerance);
}

TEST(Spelling, RoundsForReadingAndEscapesWhatCouldDriveATerminal) {
  EXPECT_EQ(spell_count(1'234'567), "1,234,567");
  EXPECT_EQ(spell_rate(3.14), "3.1");
  EXPECT_EQ(spell_seconds(45.4) + spell_seconds(2700) + spell_seconds(604'800), "45 s45 min7.0 d");
  EXPECT_EQ(printable("a\x1b[2J\n\xC2\x9B\x9B gr\u00FC\u00DFe"),
            "a\\x1b[2J\\x0a\\xc2\\x9b\\x9b gr\u00FC\u00DFe");
  EXPECT_EQ(printable(std::string("\xE2\x80") + "\xAE"), R"(\xe2\x80\xae)");
}

}  // namespace
}  // namespace tidemark::model
