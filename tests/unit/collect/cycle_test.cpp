// What a real cluster does too rarely, or too briefly, to be caught at it.
#include "collect/cycle.hpp"

#include <gmock/gmock.h>

#include "support/observations.hpp"

namespace tidemark::collect {
namespace {

using model::BrokerId;
using model::Faults;
using model::Group;

class ScriptedSource final : public Source {
 public:
  std::vector<Group> listing;
  bool loses_broker_during_commits = false;
  std::vector<std::string> steps;

  std::optional<model::Layout> read_layout(const model::NameFilter& /*keep*/, Faults& /*faults*/) override {
    return test::orders({}, {0}).layout;
  }
  std::vector<Group> list_groups(const model::Layout& /*layout*/, Faults& /*faults*/) override {
    return listing;
  }
  void find_coordinators(std::span<Group> groups, Faults& /*faults*/) override {
    for (Group& group : groups) group.coordinator = group.coordinator.value_or(BrokerId{9});
  }
  void read_members(std::span<Group> /*groups*/, Faults& /*faults*/) override {
    steps.emplace_back("members");
  }
  void read_commits(const model::Layout& /*layout*/, std::span<Group> /*groups*/,
                    Faults& /*faults*/) override {
    steps.emplace_back("commits");
    up_ = !loses_broker_during_commits;
  }
  void read_offsets(model::Layout& /*layout*/, const PartitionsByLeader& /*partitions*/, model::LogEdge edge,
                    Faults& /*faults*/) override {
    steps.emplace_back(edge == model::LogEdge::end ? "ends" : "starts");
  }
  [[nodiscard]] bool is_up(BrokerId /*broker*/) const override { return up_; }
  void wait_until(model::Instant /*time*/) override {}

 private:
  bool up_ = true;
};

class Cycle : public testing::Test {
 protected:
  std::vector<Group> groups() {
    return observe(source, options, monitor).value_or(model::Observation{}).groups;
  }

  ScriptedSource source;
  Options options{.needs = {true, true, true, true, true}};
  Monitor monitor{{}};
};

TEST_F(Cycle, ReadsCommitsBeforeEndsAndEndsBeforeStarts) {
  groups();
  EXPECT_THAT(source.steps, testing::ElementsAre("members", "commits", "ends", "starts"));
}

TEST_F(Cycle, ReadsCommitsAgainAfterWaitingForALostBroker) {
  source.loses_broker_during_commits = true;
  groups();
  EXPECT_THAT(source.steps, testing::ElementsAre("members", "commits", "commits", "ends", "starts"));
}

TEST_F(Cycle, AGroupThatTwoBrokersListComesOnceWithItsCoordinatorLookedUp) {
  source.listing = {{.name = "moving", .coordinator = BrokerId{1}, .members = 0},
                    {.name = "moving", .coordinator = BrokerId{2}}};
  const std::vector<Group> seen = groups();
  ASSERT_EQ(seen.size(), 1);
  EXPECT_EQ(seen[0].coordinator, BrokerId{9});
  EXPECT_EQ(seen[0].members, std::nullopt);
  EXPECT_EQ(monitor.health().visible_groups, 1);
}

}  // namespace
}  // namespace tidemark::collect
