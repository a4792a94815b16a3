#include "wire/find_coordinator.hpp"

namespace tidemark::wire {

Request find_coordinator_request(std::vector<std::string> groups) {
  constexpr std::int8_t group_key_type = 0;
  const VersionRange versions{groups.size() == 1 ? Version{3} : find_coordinator_batched,
                              find_coordinator_batched};
  return {model::ApiKey::find_coordinator, versions,
          [names = std::move(groups)](Writer& out, Version version) {
            if (version >= find_coordinator_batched) {
              out.int8(group_key_type).strings(names).end();
            } else {
              out.string(names.front()).int8(group_key_type).end();
            }
          }};
}

std::vector<Coordinator> read_find_coordinator(const Reply& reply, std::string_view first_group) {
  Reader in = reply.body();
  in.int32();  // throttle time
  if (reply.version < find_coordinator_batched) {
    const model::ErrorCode error = in.error();
    in.string();  // error message
    return {{first_group, error, model::BrokerId{in.int32()}}};
  }
  std::vector<Coordinator> coordinators;
  in.structs([&] {
    const std::string_view group = in.string();
    const model::BrokerId broker{in.int32()};
    in.string();  // host
    in.int32();   // port
    coordinators.push_back({group, in.error(), broker});
    in.string();  // error message
  });
  return coordinators;
}

}  // namespace tidemark::wire
