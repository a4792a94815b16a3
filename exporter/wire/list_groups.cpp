#include "wire/list_groups.hpp"

namespace tidemark::wire {

Request list_groups_request() {
  return {model::ApiKey::list_groups, {4, 5}, [](Writer& out, Version version) {
            out.array(0);                    // any state
            if (version >= 5) out.array(0);  // any type
            out.end();
          }};
}

GroupListing read_list_groups(const Reply& reply) {
  Reader in = reply.body();
  in.int32();  // throttle time
  GroupListing listing{.error = in.error()};
  in.structs([&] {
    model::Group group{.name = std::string(in.string())};
    in.string();  // protocol type
    group.listed_state = model::group_state(in.string());
    if (group.listed_state == model::GroupState::empty) group.membership.emplace();
    if (reply.version >= 5) group.type = model::group_type(in.string());
    listing.groups.push_back(std::move(group));
  });
  return listing;
}

}  // namespace tidemark::wire
