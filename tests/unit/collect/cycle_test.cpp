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
  bool has_transactions = true;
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
  bool may_have_transactions(const model::Layout& /*layout*/, Faults& /*faults*/) override {
    return has_transactions;
  }
  [[nodiscard]] bool is_up(BrokerId /*broker*/) const override { return up_; }

 private:
  bool up_ = true;
};

class Cycle : public testing::Test {
 protected:
  std::vector<Group> groups() {
    return observe(source, options, monitor).value_or(model::Observation{}).groups;
  }

  std::string names() {
    std::string text;
    for (const Group& group : groups()) text += group.name + " ";
    return text;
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

TEST_F(Cycle, AClusterWithoutTransactionsIsNotAskedForStableOffsets) {
  source.has_transactions = false;
  options.needs = options.needs | Need::markers;
  EXPECT_EQ(observe(source, options, monitor)->layout.partitions[0].last_stable, 0);
  EXPECT_THAT(source.steps, testing::ElementsAre("members", "commits", "ends", "starts"));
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

TEST_F(Cycle, FiltersGroupsByStateButForThoseDeclaredByName) {
  using enum model::GroupState;
  source.listing = {{.name = "declared", .listed_state = empty},
                    {.name = "idle", .listed_state = empty},
                    {.name = "live", .listed_state = stable},
                    {.name = "moving", .listed_state = reconciling}};
  options.declared_groups = {"declared"};
  options.excluded_states = {empty};
  EXPECT_EQ(names(), "declared live moving ");
  options.states = {stable, empty};
  EXPECT_EQ(names(), "declared live ");
}

TEST_F(Cycle, TheCapTakesSilencedThenUndeclaredThenMatchedGroupsAndNeverANamedOne) {
  for (const char* name : {"a-silenced", "b", "c", "x-matched", "z-named"}) source.listing.push_back({name});
  options.declared_groups = {"z-named"};
  options.policies.of_group = [](std::string_view name) {
    static const model::GroupPolicy silenced{.alert = false};
    static const model::GroupPolicy matched;
    return name == "a-silenced" ? &silenced : name.size() > 1 ? &matched : nullptr;
  };
  const std::map<std::size_t, std::string> kept = {
      {4, "b c x-matched z-named "}, {3, "b x-matched z-named "}, {2, "x-matched z-named "}, {0, "z-named "}};
  for (const auto& [most, expected] : kept) {
    options.max_groups = most;
    EXPECT_EQ(names(), expected);
  }
}

}  // namespace
}  // namespace tidemark::collect
