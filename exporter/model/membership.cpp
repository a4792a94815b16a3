#include "model/membership.hpp"

#include <algorithm>
#include <utility>

#include "model/sorted.hpp"
#include "model/text.hpp"

namespace tidemark::model {
namespace {

constexpr auto type_names =
    std::to_array<std::string_view>({"classic", "consumer", "streams", "share", "other"});
constexpr auto state_names =
    std::to_array<std::string_view>({"Empty", "Stable", "PreparingRebalance", "CompletingRebalance",
                                     "Assigning", "Reconciling", "NotReady", "Unknown"});

// The last name stands for all others.
std::size_t position_of(std::string_view told, std::span<const std::string_view> names) {
  const auto is_same = [&](std::string_view name) {
    return name.size() == told.size() && lower_case(name) == lower_case(told);
  };
  return static_cast<std::size_t>(std::find_if(names.begin(), names.end() - 1, is_same) - names.begin());
}

std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
  hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32U);
}

}  // namespace

std::string_view name(GroupType type) { return type_names.at(static_cast<std::size_t>(type)); }

std::string_view name(GroupState state) { return state_names.at(static_cast<std::size_t>(state)); }

GroupType group_type(std::string_view told) {
  return told.empty() ? GroupType::classic : static_cast<GroupType>(position_of(told, type_names));
}

GroupState group_state(std::string_view told) {
  return static_cast<GroupState>(position_of(told, state_names));
}

void MembershipBuilder::add_member(std::string_view id, std::string_view client_id, std::string_view host) {
  // Brokers write an address as Java does, with a slash in front.
  if (host.starts_with('/')) host.remove_prefix(1);
  assignment_.members.push_back(
      {std::string(client_id.substr(0, max_label_bytes)), std::string(host.substr(0, max_label_bytes))});
  member_hash_ = std::hash<std::string_view>{}(id);
  // A sum, because the order of members and partitions means nothing.
  fingerprint_ += member_hash_;
  member_is_idle_ = true;
  ++assignment_.idle_members;
}

void MembershipBuilder::assign(std::string_view topic, std::span<const std::int32_t> partition_numbers) {
  note_work(topic, partition_numbers);
  const Topic* watched = layout_.find_topic(topic);
  for (const std::int32_t number : partition_numbers) {
    if (const auto partition = partition_index(watched, number)) own(*partition);
  }
}

void MembershipBuilder::note_work(std::string_view name, std::span<const std::int32_t> numbers) {
  if (numbers.empty()) return;
  if (std::exchange(member_is_idle_, false)) --assignment_.idle_members;
  const std::uint64_t name_hash = mix(member_hash_, std::hash<std::string_view>{}(name));
  for (const std::int32_t number : numbers)
    fingerprint_ += mix(name_hash, static_cast<std::uint32_t>(number));
}

void MembershipBuilder::own(Index partition) {
  assignment_.owners.push_back({partition, static_cast<Index>(assignment_.members.size() - 1)});
}

Membership MembershipBuilder::finish(GroupState state, std::optional<std::int32_t> epoch) && {
  Membership membership{state, assignment_.members.size(), std::nullopt, epoch, fingerprint_};
  if (!is_readable_ || membership.is_mid_rebalance()) return membership;
  sort_unique(assignment_.owners, &Ownership::partition);
  membership.assignment = std::move(assignment_);
  return membership;
}

void RebalanceCounter::observe(const Membership& membership) {
  const bool was_counted = std::exchange(was_mid_rebalance_, membership.is_mid_rebalance());
  if (was_mid_rebalance_) {
    count_ += was_counted ? 0 : 1;
    return;
  }
  std::int64_t seen = fingerprint_ && *fingerprint_ != membership.fingerprint ? 1 : 0;
  if (epoch_ && membership.epoch) {
    const std::int64_t steps = std::int64_t{*membership.epoch} - *epoch_;
    // The newer protocols move partitions in several steps within one epoch.
    const bool is_one_epoch = steps == 0 && was_reconciling_;
    seen = is_one_epoch ? 0 : std::max(seen, steps);
  }
  count_ += static_cast<std::uint64_t>(std::max<std::int64_t>(seen - (was_counted ? 1 : 0), 0));
  fingerprint_ = membership.fingerprint;
  epoch_ = membership.epoch;
  was_reconciling_ = membership.state != GroupState::stable;
}

}  // namespace tidemark::model
