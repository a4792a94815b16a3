// What a real cluster does too rarely, or too briefly, to be caught at it.
#include "collect/cycle.hpp"

#include <gmock/gmock.h>

#include "support/observations.hpp"

namespace tidemark::collect {
namespace {

using model::BrokerId;
using model::Faults;
using model::Group;
using model::Need;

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
  void read_members(const model::Layout& /*layout*/, std::span<Group> /*groups*/,
                    Faults& /*faults*/) override {
    steps.emplace_back("members");
  }
  void read_commits(const model::Layout& /*layout*/, std::span<Group> /*groups*/,
                    Faults& /*faults*/) override {
    steps.emplace_back("commits");
    up_ = !loses_broker_during_commits;
  }
  void read_offsets(model::Layout& /*layout*/, const PartitionsByLeader& /*partitions*/, model::LogEdge edge,
                    Faults& /*faults*/) override {
    steps.emplace_back(std::array{"ends", "starts", "stable"}.at(static_cast<std::size_t>(edge)));
  }
  void read_share_lags(const model::Layout& /*layout*/, std::span<Group> /*groups*/,
                       Faults& /*faults*/) override {}
  std::set<std::string> find_missing(const std::vector<std::string>& /*topics*/,
                                     Faults& /*faults*/) override {
    return {};
  }
  bool may_have_transactions(const model::Layout& /*layout*/, Faults& /*faults*/) override { return true; }
  [[nodiscard]] bool is_up(BrokerId /*broker*/) const override { return up_; }

 private:
  bool up_ = true;
};

class Cycle : public testing::Test {
 protected:
  std::vector<Group> groups() {
    return observe(source, options, monitor).value_or(model::Observation{}).groups;
  }

  ScriptedSource source;
  Options options{.needs = {Need::groups, Need::members, Need::commits, Need::high_watermarks,
                            Need::log_starts, Need::last_stable_offsets}};
  Monitor monitor;
};

TEST_F(Cycle, ReadsCommitsBeforeEndsAndEndsBeforeTheOtherOffsets) {
  groups();
  EXPECT_THAT(source.steps, testing::ElementsAre("members", "commits", "ends", "starts", "stable"));
}

TEST_F(Cycle, ReadsCommitsAgainAfterWaitingForALostBroker) {
  source.loses_broker_during_commits = true;
  groups();
  EXPECT_THAT(source.steps,
              testing::ElementsAre("members", "commits", "commits", "ends", "starts", "stable"));
}

TEST_F(Cycle, AGroupThatTwoBrokersListComesOnceWithItsCoordinatorLookedUp) {
  source.listing = {{.name = "moving", .coordinator = BrokerId{1}, .membership = model::Membership{}},
                    {.name = "moving", .coordinator = BrokerId{2}}};
  const std::vector<Group> seen = groups();
  ASSERT_EQ(seen.size(), 1);
  EXPECT_EQ(seen[0].coordinator, BrokerId{9});
  EXPECT_FALSE(seen[0].membership);
  EXPECT_EQ(monitor.health().visible_groups, 1);
}

}  // namespace
}  // namespace tidemark::collect
