#include "wire/offset_fetch.hpp"

namespace tidemark::wire {
namespace {

using model::ErrorCode;

GroupCommits read_group(Reader& in, std::string_view name, const model::Layout& layout) {
  GroupCommits group{.name = name};
  in.structs([&] {
    const model::Topic* topic = layout.find_topic(in.string());
    in.structs([&] {
      const auto partition = model::partition_index(topic, in.int32());
      const model::Offset offset = in.int64();
      in.int32();   // leader epoch
      in.string();  // metadata
      const ErrorCode error = in.error();
      if (!partition) return;
      if (error != ErrorCode::none) group.error = error;
      if (offset >= 0) group.commits.push_back({*partition, offset});
    });
  });
  if (const ErrorCode error = in.error(); error != ErrorCode::none) group.error = error;
  return group;
}

}  // namespace

Request offset_fetch_request(std::vector<std::string> groups) {
  const VersionRange versions{groups.size() == 1 ? Version{7} : offset_fetch_batched, offset_fetch_batched};
  return {model::ApiKey::offset_fetch, versions, [names = std::move(groups)](Writer& out, Version version) {
            // A null list of topics asks for all.
            if (version >= offset_fetch_batched) {
              out.array(names.size());
              for (const std::string& name : names) out.string(name).null().end();
            } else {
              out.string(names.front()).null();
            }
            out.boolean(false).end();  // an open transaction must not hide the last commit
          }};
}

std::vector<GroupCommits> read_offset_fetch(const Reply& reply, std::string_view first_group,
                                            const model::Layout& layout) {
  Reader in = reply.body();
  in.int32();  // throttle time
  if (reply.version < offset_fetch_batched) return {read_group(in, first_group, layout)};
  std::vector<GroupCommits> groups;
  in.structs([&] { groups.push_back(read_group(in, in.string(), layout)); });
  return groups;
}

}  // namespace tidemark::wire
