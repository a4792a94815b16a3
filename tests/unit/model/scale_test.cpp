// Shards, the filter by state, and the interval of a large cluster.
#include <gtest/gtest.h>

#include "model/pace.hpp"
#include "model/shard.hpp"
#include "support/observations.hpp"

namespace tidemark::model {
namespace {

using namespace std::chrono_literals;

std::uint32_t owner_of(const std::string& name, std::uint32_t count) {
  std::vector<std::uint32_t> owners;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (Shard{index, count}.owns(name)) owners.push_back(index);
  }
  EXPECT_EQ(owners.size(), 1) << name;
  return owners.at(0);
}

TEST(Shard, SpreadsLikeNamesEvenlyAndOneMoreTakesOnlyItsOwnShare) {
  constexpr int names = 3000;
  for (std::uint32_t count = 1; count < 8; ++count) {
    std::vector<int> owned(count + 1);
    for (int i = 0; i < names; ++i) {
      const std::string name = "group-" + std::to_string(i);
      const std::uint32_t owner = owner_of(name, count + 1);
      ++owned[owner];
      EXPECT_TRUE(owner == count || owner == owner_of(name, count));
    }
    for (const int share : owned) EXPECT_NEAR(share, names / (count + 1.0), 0.15 * names / (count + 1));
  }
}

// A release that moved names would show them twice, or not at all, during an upgrade.
TEST(Shard, KeepsItsNames) {
  EXPECT_EQ(owner_of("billing", 1000), 298);
  EXPECT_EQ(owner_of("task.created", 1000), 101);
}

TEST(States, AGroupThatIsLeftOutForOneCycleKeepsItsCounters) {
  const Instant first{1h};
  History history;
  advance(history, test::orders(first, {9}, {{0, 5}}), {}, first);
  Observation rebalancing = test::orders(first + 5s, {9});
  rebalancing.groups.clear();
  rebalancing.resting_groups = {"billing"};
  advance(history, rebalancing, {}, first + 5s);
  EXPECT_EQ(advance(history, test::orders(first + 10s, {9}, {{0, 2}}), {}, first + 10s).groups[0].rewinds, 1);
}

Observation of_size(Index partitions, bool has_every_commit = true) {
  return {.layout = {.topics = {{.partition_count = partitions}}}, .has_every_commit = has_every_commit};
}

TEST(Pace, LengthensAtOnceAndShortensOnlyWellBelowTheBound) {
  EXPECT_EQ(auto_interval(of_size(15'000), 5s), 5s);
  EXPECT_EQ(auto_interval(of_size(15'001), 5s), 10s);
  EXPECT_EQ(auto_interval(of_size(75'000), 5s), 20s);
  EXPECT_EQ(auto_interval(of_size(750'000), 5s), 30s);
  EXPECT_EQ(auto_interval(of_size(14'000), 10s), 10s);
  EXPECT_EQ(auto_interval(of_size(12'000), 30s), 5s);
}

TEST(Pace, DoesNotQuickenBecauseACoordinatorIsDown) {
  EXPECT_EQ(auto_interval(of_size(100, false), 20s), 20s);
}

}  // namespace
}  // namespace tidemark::model
