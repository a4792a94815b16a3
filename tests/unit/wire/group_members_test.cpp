// The classic protocol's blobs and a Streams topology are written by the members, so they can hold anything.
#include "wire/group_members.hpp"

#include <gtest/gtest.h>

#include "support/observations.hpp"

namespace tidemark::wire {
namespace {

std::string subscription(std::int16_t version, std::int32_t generation) {
  return Writer().int16(version).int32(1).legacy_string("orders").int32(-1).int32(0).int32(generation).take();
}

std::string assignment(std::string_view topic, std::int32_t partition) {
  return Writer().int16(3).int32(1).legacy_string(topic).int32(1).int32(partition).int32(-1).take();
}

// A stable group of one member, on a cluster whose topic "orders" has two partitions.
model::Membership described(const std::string& subscription_bytes, const std::string& assignment_bytes,
                            const std::string& member_id = "member", const std::string& instance_id = "") {
  Writer out;
  out.string("consumer")
      .string("range")
      .array(1)
      .string(member_id)
      .string(instance_id)
      .string("client")
      .string("/::1");
  const std::string bytes = out.string(subscription_bytes).string(assignment_bytes).end().take();
  const model::Layout layout = test::orders({}, {0, 0}).layout;
  model::MembershipBuilder group(layout);
  Reader in(bytes);
  const auto generation = read_classic_members(in, group);
  return std::move(group).finish(model::GroupState::stable, generation);
}

TEST(ClassicMembers, TellTheirGenerationFromVersionTwo) {
  EXPECT_EQ(described(subscription(2, 7), "").epoch, 7);
  for (const std::string& silent :
       {subscription(1, 7), subscription(3, -1), subscription(2, 7).substr(0, 20), {}})
    EXPECT_EQ(described(silent, "").epoch, std::nullopt);
}

TEST(ClassicMembers, AreTheSameAfterARestartOnlyIfTheyAreStatic) {
  EXPECT_EQ(described("", "", "old", "pod-0").fingerprint, described("", "", "new", "pod-0").fingerprint);
  EXPECT_NE(described("", "", "old").fingerprint, described("", "", "new").fingerprint);
}

TEST(ClassicMembers, OwnOnlyPartitionsThatExistAndAreWatched) {
  EXPECT_EQ(described("", assignment("orders", 1)).assignment.value().owners.at(0).partition, 1);
  for (const std::string& elsewhere :
       {assignment("orders", 2), assignment("orders", -1), assignment("other", 0)}) {
    const model::Assignment read = described("", elsewhere).assignment.value();
    EXPECT_TRUE(read.owners.empty());
    EXPECT_EQ(read.idle_members, 0);
  }
  EXPECT_EQ(described("", "").assignment.value().idle_members, 1);
}

TEST(ClassicMembers, AreStillCountedWhenAnAssignmentIsCutOrAbsurd) {
  std::vector<std::string> broken{
      Writer().int16(0).int32(1).legacy_string("orders").int32(0x7fffffff).take()};
  const std::string whole = assignment("orders", 1);
  for (std::size_t size = 1; size < whole.size() - 4; ++size) broken.push_back(whole.substr(0, size));
  for (const std::string& bytes : broken) {
    EXPECT_EQ(described("", bytes).members, 1);
    EXPECT_FALSE(described("", bytes).assignment) << bytes.size();
  }
}

// One subtopology reads `topics`, and each member has its own of `tasks`. Topic "a" has one partition and "b"
// three.
model::Membership streams_group(const std::vector<std::string>& topics,
                                const std::vector<std::vector<std::int32_t>>& tasks) {
  Writer out;
  out.int8(1).int32(0).array(1).string("0").strings(topics).array(0).array(0).array(0).end().end();
  out.array(tasks.size());
  for (std::size_t member = 0; member < tasks.size(); ++member) {
    out.string(std::to_string(member)).int32(0).null().null().string("client").string("/::1");
    out.int32(0).null().int8(-1).array(0).array(0).array(0).array(1).string("0").array(tasks[member].size());
    for (const std::int32_t task : tasks[member]) out.int32(task);
    out.end().array(0).array(0).end().array(0).array(0).array(0).end().boolean(false).end();
  }
  model::LayoutBuilder builder;
  builder.add_topic("a", {}, 1);
  builder.add_topic("b", {}, 3);
  const model::Layout layout = std::move(builder).finish("cluster", [](auto) { return true; });
  model::MembershipBuilder group(layout);
  const std::string bytes = out.take();
  Reader in(bytes);
  read_streams_members(in, group);
  return std::move(group).finish(model::GroupState::stable, 0);
}

TEST(StreamsMembers, OwnTheirTasksPartitionOfEachTopicThatHasIt) {
  const model::Assignment read =
      streams_group({"a", "other", "b"}, {{2, -1}, {0}, {7}, {}}).assignment.value();
  std::vector<std::pair<int, int>> owners;
  owners.reserve(read.owners.size());
  for (const model::Ownership& owner : read.owners) owners.emplace_back(owner.partition, owner.member);
  EXPECT_EQ(owners, (std::vector<std::pair<int, int>>{{0, 1}, {1, 1}, {3, 0}}));
  EXPECT_EQ(read.idle_members, 1);
}

TEST(StreamsMembers, DifferWhenATaskMovesEvenOnTopicsThatAreNotWatched) {
  EXPECT_NE(streams_group({"other"}, {{0}, {1}}).fingerprint,
            streams_group({"other"}, {{1}, {0}}).fingerprint);
}

TEST(StreamsMembers, TakeNoMemoryForTopicsTimesTasksThatRepeat) {
  const auto membership =
      streams_group(std::vector<std::string>(500, "b"), {std::vector<std::int32_t>(500, 1)});
  EXPECT_EQ(membership.assignment.value().owners.size(), 1);
  EXPECT_LT(membership.assignment.value().owners.capacity(), 500);
}

}  // namespace
}  // namespace tidemark::wire
