#include "model/drift.hpp"

#include <gtest/gtest.h>

#include "support/observations.hpp"

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;

constexpr Instant moment{1h};

TEST(Drift, ComparesSettingsAsKafkaReadsThem) {
  for (const auto& [one, other] : {std::pair{"0.50", "0.5"},
                                   {"1", "1.0"},
                                   {"TRUE", "true"},
                                   {"delete, compact", "compact,delete"},
                                   {"", ""}})
    EXPECT_TRUE(is_same_setting(one, other)) << one;
  for (const auto& [one, other] : {std::pair{"9223372036854775806", "9223372036854775807"},
                                   {"delete", "compact,delete"},
                                   {"-1", "1"},
                                   {"", "0"}})
    EXPECT_FALSE(is_same_setting(one, other)) << one;
}

TEST(Drift, OnePartitionWithOtherReplicasIsEnough) {
  const std::vector<Partition> partitions{{.replicas = 3}, {.replicas = 2}};
  const auto comparisons = compare({.replication_factor = 3}, partitions, {});
  ASSERT_EQ(comparisons.size(), 1);
  EXPECT_TRUE(comparisons[0].differs);
  EXPECT_EQ(comparisons[0].actual, "2, 3");
}

TEST(Drift, RightsExpireWithTheirSurvey) {
  for (const auto& [age, stands] : {std::pair{90s, true}, {91s, false}}) {
    History history;
    Observation observation = test::orders(moment + age, {0});
    observation.rights = std::make_shared<RightsSurvey>(RightsSurvey{moment});
    EXPECT_EQ(advance(history, observation, {}, moment + age).rights != nullptr, stands);
  }
}

TEST(Drift, AGroupIsMissingOnlyWhenNothingCouldHaveHiddenIt) {
  const auto verdict = [](std::optional<bool> is_listed, std::optional<std::vector<Commit>> commits) {
    History history;
    Observation observation = test::orders(moment, {0});
    observation.groups = {
        {.name = "g", .declared = true, .commits = std::move(commits), .is_listed = is_listed}};
    return advance(history, observation, {}, moment).groups[0].is_missing;
  };
  const std::vector<Commit> none;
  EXPECT_EQ(verdict(false, none), true);
  EXPECT_EQ(verdict(true, std::nullopt), false);
  EXPECT_EQ(verdict(false, std::vector<Commit>{{0, 0}}), false);
  EXPECT_EQ(verdict(false, std::nullopt), std::nullopt);
  EXPECT_EQ(verdict(std::nullopt, none), std::nullopt);
}

}  // namespace
}  // namespace tidemark::model
