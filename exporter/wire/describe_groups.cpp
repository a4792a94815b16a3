#include "wire/describe_groups.hpp"

#include "wire/group_members.hpp"

namespace tidemark::wire {
namespace {

using model::ApiKey;
using model::GroupType;

std::pair<ApiKey, Version> request_of(GroupType type) {
  if (type == GroupType::consumer) return {ApiKey::consumer_group_describe, 0};
  if (type == GroupType::streams) return {ApiKey::streams_group_describe, 0};
  if (type == GroupType::share) return {ApiKey::share_group_describe, 1};
  return {ApiKey::describe_groups, 5};
}

// Returns the group's epoch.
std::optional<std::int32_t> read_members(GroupType type, Reader& in, model::MembershipBuilder& group) {
  if (type == GroupType::classic) return read_classic_members(in, group);
  const std::int32_t epoch = in.int32();
  in.int32();  // assignment epoch
  if (type == GroupType::consumer) read_consumer_members(in, group);
  if (type == GroupType::streams) read_streams_members(in, group);
  if (type == GroupType::share) read_share_members(in, group);
  return epoch;
}

}  // namespace

Request describe_groups_request(GroupType type, const std::vector<std::string>& groups) {
  const auto [api, version] = request_of(type);
  // The flag asks for authorized operations.
  return fixed_request(api, {version, version}, Writer().strings(groups).boolean(false).end());
}

std::vector<GroupDescription> read_group_descriptions(GroupType type, const Reply& reply,
                                                      const model::Layout& layout) {
  Reader in = reply.body();
  std::vector<GroupDescription> groups;
  in.int32();  // throttle time
  in.structs([&] {
    const model::ErrorCode error = in.error();
    if (type != GroupType::classic) in.string();  // error message
    groups.push_back({in.string(), error});
    const std::string_view state = in.string();
    model::MembershipBuilder members(layout);
    const auto epoch = read_members(type, in, members);
    in.int32();  // authorized operations
    if (error == model::ErrorCode::none && state != "Dead")
      groups.back().membership = std::move(members).finish(model::group_state(state), epoch);
  });
  return groups;
}

}  // namespace tidemark::wire
