#include "wire/describe_log_dirs.hpp"

#include <algorithm>

namespace tidemark::wire {

using model::ErrorCode;

Request describe_log_dirs_request(const model::Layout& layout) {
  Writer out;
  out.array(static_cast<std::size_t>(
      std::ranges::count(layout.topics, model::Interest::own, &model::Topic::interest)));
  for (const model::Topic& topic : layout.topics) {
    if (topic.interest != model::Interest::own) continue;
    out.string(topic.name).array(topic.partition_count);
    for (model::Index number = 0; number < topic.partition_count; ++number)
      out.int32(static_cast<std::int32_t>(number));
    out.end();
  }
  return fixed_request(model::ApiKey::describe_log_dirs, {2, 3}, out.end());
}

LogDirs read_describe_log_dirs(const Reply& reply, const model::Layout& layout) {
  Reader in = reply.body();
  LogDirs dirs;
  in.int32();  // throttle time
  if (reply.version >= 3) dirs.error = in.error();
  const std::size_t directories = in.structs([&] {
    if (const ErrorCode error = in.error(); error != ErrorCode::none) dirs.error = error;
    in.string();  // path
    in.structs([&] {
      const model::Topic* topic = layout.find_topic(in.string());
      in.structs([&] {
        const auto partition = model::partition_index(topic, in.int32());
        const std::int64_t bytes = in.int64();
        in.int64();  // offset lag
        const bool is_future = in.boolean();
        if (partition && bytes >= 0) dirs.replicas.push_back({*partition, bytes, is_future});
      });
    });
  });
  // Version 2 refuses with an empty list and no error.
  if (reply.version < 3 && directories == 0) dirs.error = ErrorCode::cluster_authorization_failed;
  return dirs;
}

}  // namespace tidemark::wire
