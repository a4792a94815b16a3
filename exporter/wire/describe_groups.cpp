#include "wire/describe_groups.hpp"

namespace tidemark::wire {
namespace {

Request request_for(model::ApiKey api, Version version, const std::vector<std::string>& groups) {
  // The flag asks for authorized operations.
  return fixed_request(api, {version, version}, Writer().strings(groups).boolean(false).end());
}

GroupDescription description(std::string_view name, model::ErrorCode error, std::string_view state,
                             std::size_t members) {
  if (error != model::ErrorCode::none || state == "Dead") return {name, error, std::nullopt};
  return {name, error, members};
}

void skip_strings(Reader& in, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) in.string();
}

void skip_assignment(Reader& in) {
  in.structs([&] {
    in.uuid();
    in.string();
    in.skip_int32s();
  });
  in.end();
}

void skip_consumer_member(Reader& in) {
  skip_strings(in, 3);           // member id, instance id, rack
  in.int32();                    // epoch
  skip_strings(in, 2);           // client id, host
  skip_strings(in, in.array());  // subscribed topics
  in.string();                   // subscribed pattern
  skip_assignment(in);
  skip_assignment(in);  // target
}

}  // namespace

Request describe_groups_request(const std::vector<std::string>& groups) {
  return request_for(model::ApiKey::describe_groups, 5, groups);
}

std::vector<GroupDescription> read_describe_groups(const Reply& reply) {
  Reader in = reply.body();
  std::vector<GroupDescription> groups;
  in.int32();  // throttle time
  in.structs([&] {
    const model::ErrorCode error = in.error();
    const std::string_view name = in.string();
    const std::string_view state = in.string();
    skip_strings(in, 2);  // protocol type and name
    // Member id, instance id, client id, host, and two blobs that only the protocol type can explain.
    const std::size_t members = in.structs([&] { skip_strings(in, 6); });
    in.int32();  // authorized operations
    groups.push_back(description(name, error, state, members));
  });
  return groups;
}

Request consumer_group_describe_request(const std::vector<std::string>& groups) {
  return request_for(model::ApiKey::consumer_group_describe, 0, groups);
}

std::vector<GroupDescription> read_consumer_group_describe(const Reply& reply) {
  Reader in = reply.body();
  std::vector<GroupDescription> groups;
  in.int32();  // throttle time
  in.structs([&] {
    const model::ErrorCode error = in.error();
    in.string();  // error message
    const std::string_view name = in.string();
    const std::string_view state = in.string();
    in.int64();   // group and assignment epochs
    in.string();  // assignor
    const std::size_t members = in.structs([&] { skip_consumer_member(in); });
    in.int32();  // authorized operations
    groups.push_back(description(name, error, state, members));
  });
  return groups;
}

}  // namespace tidemark::wire
