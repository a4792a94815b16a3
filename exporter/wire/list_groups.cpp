#include "wire/list_groups.hpp"

#include "model/text.hpp"

namespace tidemark::wire {
namespace {

model::GroupType group_type(std::string_view listed) {
  const std::string name = model::lower_case(listed);
  if (name == "classic" || name.empty()) return model::GroupType::classic;
  if (name == "consumer") return model::GroupType::consumer;
  if (name == "streams") return model::GroupType::streams;
  if (name == "share") return model::GroupType::share;
  return model::GroupType::other;
}

}  // namespace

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
    if (in.string() == "Empty") group.members = 0;
    if (reply.version >= 5) group.type = group_type(in.string());
    listing.groups.push_back(std::move(group));
  });
  return listing;
}

}  // namespace tidemark::wire
