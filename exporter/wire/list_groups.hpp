// ListGroups: the groups that one broker coordinates.
#pragma once

#include "model/observation.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

struct GroupListing {
  // A coordinator that is still loading gives an error together with some of its groups.
  model::ErrorCode error{};
  // Those listed as empty have their members already.
  std::vector<model::Group> groups;
};

Request list_groups_request();
GroupListing read_list_groups(const Reply& reply);

}  // namespace tidemark::wire
