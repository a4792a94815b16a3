#include "wire/share_group_offsets.hpp"

namespace tidemark::wire {

using model::ErrorCode;

Request share_group_offsets_request(const std::vector<std::string>& groups) {
  Writer out;
  out.array(groups.size());
  // A null list of topics asks for all.
  for (const std::string& name : groups) out.string(name).null().end();
  return fixed_request(model::ApiKey::describe_share_group_offsets, {1, 1}, out.end());
}

std::vector<ShareGroupLags> read_share_group_offsets(const Reply& reply, const model::Layout& layout) {
  Reader in = reply.body();
  std::vector<ShareGroupLags> groups;
  in.int32();  // throttle time
  in.structs([&] {
    ShareGroupLags& group = groups.emplace_back(ShareGroupLags{in.string()});
    in.structs([&] {
      const model::Topic* topic = layout.find_topic(in.string());
      in.uuid();
      in.structs([&] {
        const auto partition = model::partition_index(topic, in.int32());
        in.raw(12);  // start offset, leader epoch
        const std::int64_t lag = in.int64();
        const ErrorCode error = in.error();
        in.string();  // error message
        if (partition && error != ErrorCode::none) group.error = error;
        if (partition && error == ErrorCode::none && lag >= 0) group.lags.push_back({*partition, lag});
      });
    });
    if (const ErrorCode error = in.error(); error != ErrorCode::none) group.error = error;
    in.string();  // error message
  });
  return groups;
}

}  // namespace tidemark::wire
