// A group's members and what they own, whichever protocol it uses.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/layout.hpp"

namespace tidemark::model {

// Decides which request describes a group. Brokers before Kafka 3.8 do not say, and have classic ones only.
enum class GroupType : std::uint8_t { classic, consumer, streams, share, other };

enum class GroupState : std::uint8_t {
  empty,
  stable,
  preparing_rebalance,
  completing_rebalance,
  assigning,
  reconciling,
  not_ready,
  unknown,
};

// The label values, and their reverse for what a broker says. A state's are Kafka's.
std::string_view name(GroupType type);
std::string_view name(GroupState state);
GroupType group_type(std::string_view told);
GroupState group_state(std::string_view told);

struct Member {
  std::string client_id;
  std::string host;
};

struct Ownership {
  Index partition = 0;
  Index member = 0;
};

struct Assignment {
  std::vector<Member> members;
  // On the layout's topics only. Sorted by partition, each once.
  std::vector<Ownership> owners;
  std::size_t idle_members = 0;
};

struct Membership {
  GroupState state = GroupState::empty;
  std::size_t members = 0;
  // None in the middle of a classic rebalance, or where the members are not consumers.
  std::optional<Assignment> assignment = Assignment{};
  // Rises by one with each rebalance.
  std::optional<std::int32_t> epoch;
  // Changes with the members or their partitions.
  std::uint64_t fingerprint = 0;

  [[nodiscard]] bool is_mid_rebalance() const {
    return state == GroupState::preparing_rebalance || state == GroupState::completing_rebalance;
  }
};

// Takes a description in the order that a broker gives it.
class MembershipBuilder {
 public:
  explicit MembershipBuilder(const Layout& layout) : layout_(layout) {}

  void add_member(std::string_view id, std::string_view client_id, std::string_view host);
  // Gives partitions to the member added last.
  void assign(std::string_view topic, std::span<const std::int32_t> partition_numbers);
  // The two halves of that, for a Streams task, whose number stands for a partition of many topics.
  void note_work(std::string_view name, std::span<const std::int32_t> numbers);
  void own(Index partition);
  [[nodiscard]] const Layout& layout() const { return layout_; }
  void mark_unreadable() { is_readable_ = false; }
  Membership finish(GroupState state, std::optional<std::int32_t> epoch) &&;

 private:
  const Layout& layout_;
  Assignment assignment_;
  std::uint64_t fingerprint_ = 0;
  std::uint64_t member_hash_ = 0;
  bool member_is_idle_ = false;
  bool is_readable_ = true;
};

// Counts the rebalances that polling can see.
class RebalanceCounter {
 public:
  void observe(const Membership& membership);
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  std::uint64_t count_ = 0;
  // As of the last time that it was seen outside a rebalance.
  std::optional<std::uint64_t> fingerprint_;
  std::optional<std::int32_t> epoch_;
  bool was_mid_rebalance_ = false;
  bool was_reconciling_ = false;
};

}  // namespace tidemark::model
