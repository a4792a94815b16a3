// The four requests that describe groups, one for each type.
#pragma once

#include <optional>
#include <vector>

#include "model/membership.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

struct GroupDescription {
  std::string_view name;
  model::ErrorCode error{};
  // None for a group that is "Dead": one that is absent, or of a type that the request does not cover.
  std::optional<model::Membership> membership;
};

inline constexpr std::array describable_types{model::GroupType::classic, model::GroupType::consumer,
                                              model::GroupType::streams, model::GroupType::share};

Request describe_groups_request(model::GroupType type, const std::vector<std::string>& groups);
std::vector<GroupDescription> read_group_descriptions(model::GroupType type, const Reply& reply,
                                                      const model::Layout& layout);

}  // namespace tidemark::wire
