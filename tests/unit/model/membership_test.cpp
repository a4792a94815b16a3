#include "model/membership.hpp"

#include <gtest/gtest.h>

#include "support/observations.hpp"

namespace tidemark::model {
namespace {

using enum GroupState;

struct Owned {
  const char* member;
  const char* topic;
  std::vector<std::int32_t> partitions;
};

Membership group_of(const std::vector<Owned>& members, GroupState state = stable,
                    std::optional<std::int32_t> epoch = std::nullopt) {
  const Layout layout = test::orders({}, {0, 0, 0}).layout;
  MembershipBuilder group(layout);
  for (const Owned& owned : members) {
    group.add_member(owned.member, "client", "/10.0.0.1");
    group.assign(owned.topic, owned.partitions);
  }
  return std::move(group).finish(state, epoch);
}

std::uint64_t rebalances(const std::vector<Membership>& seen) {
  RebalanceCounter counter;
  for (const Membership& membership : seen) counter.observe(membership);
  return counter.count();
}

TEST(Membership, AMemberOfATopicThatIsNotWatchedIsNotIdleAndAPartitionHasOneOwner) {
  const Membership group =
      group_of({{"a", "orders", {2, 0, 99}}, {"b", "other", {0}}, {"c", "orders", {}}, {"d", "orders", {0}}});
  EXPECT_EQ(group.members, 4);
  EXPECT_EQ(group.assignment->idle_members, 1);
  EXPECT_EQ(group.assignment->owners.size(), 2);
  EXPECT_EQ(group.assignment->members.at(0).host, "10.0.0.1");
}

TEST(Membership, HasNoAssignmentInTheMiddleOfAClassicRebalance) {
  EXPECT_FALSE(group_of({{"a", "orders", {}}}, preparing_rebalance).assignment);
  EXPECT_TRUE(group_of({{"a", "orders", {}}}, reconciling).assignment);
}

TEST(Rebalances, AreCountedOnceWhetherSeenUnderWayOrAfterwards) {
  const Membership one = group_of({{"a", "orders", {0, 1}}});
  const Membership two = group_of({{"a", "orders", {0}}, {"b", "orders", {1}}});
  const Membership reordered = group_of({{"b", "orders", {1}}, {"a", "orders", {0}}});
  const Membership swapped = group_of({{"a", "orders", {1}}, {"b", "orders", {0}}});
  const Membership under_way = group_of({}, preparing_rebalance);
  EXPECT_EQ(rebalances({two, reordered, two}), 0);
  EXPECT_EQ(rebalances({one, two, swapped, Membership{}}), 3);
  EXPECT_EQ(rebalances({one, under_way, under_way, two}), 1);
  EXPECT_EQ(rebalances({one, under_way, one}), 1);
}

TEST(Rebalances, FollowTheEpochWhereThereIsOne) {
  const auto at = [](std::int32_t epoch, GroupState state, std::int32_t partition) {
    return group_of({{"a", "orders", {partition}}}, state, epoch);
  };
  EXPECT_EQ(rebalances({at(4, stable, 0), at(7, stable, 0)}), 3);
  EXPECT_EQ(rebalances({at(4, stable, 0), at(5, reconciling, 1), at(5, stable, 2)}), 1);
  EXPECT_EQ(rebalances({at(40, stable, 0), at(1, stable, 1)}), 1);
}

}  // namespace
}  // namespace tidemark::model
