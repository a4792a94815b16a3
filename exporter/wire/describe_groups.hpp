// DescribeGroups and ConsumerGroupDescribe: members, for the classic and the consumer protocol.
#pragma once

#include <optional>
#include <vector>

#include "wire/message.hpp"

namespace tidemark::wire {

struct GroupDescription {
  std::string_view name;
  model::ErrorCode error{};
  // None for a group that is "Dead": one that is absent, or of a type that the request does not cover.
  std::optional<std::size_t> members;
};

Request describe_groups_request(const std::vector<std::string>& groups);
std::vector<GroupDescription> read_describe_groups(const Reply& reply);

Request consumer_group_describe_request(const std::vector<std::string>& groups);
std::vector<GroupDescription> read_consumer_group_describe(const Reply& reply);

}  // namespace tidemark::wire
