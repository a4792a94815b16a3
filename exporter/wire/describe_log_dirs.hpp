// DescribeLogDirs: the size of each replica on one broker.
#pragma once

#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

struct ReplicaSize {
  model::Index partition = 0;
  std::int64_t bytes = 0;
  // A copy on its way to another directory of the same broker.
  bool is_future = false;
};

struct LogDirs {
  // The request's error, or else a directory's.
  model::ErrorCode error{};
  std::vector<ReplicaSize> replicas;
};

// Asks for every partition of the layout; a broker answers for those that it holds.
Request describe_log_dirs_request(const model::Layout& layout);
LogDirs read_describe_log_dirs(const Reply& reply, const model::Layout& layout);

}  // namespace tidemark::wire
