// Metadata: brokers, topics and partitions.
#pragma once

#include <map>

#include "model/acl.hpp"
#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

// Asks for every topic, and creates none.
Request metadata_request();
model::Layout read_metadata(const Reply& reply, const model::NameFilter& keep_topic);

// What the user may do to a resource.
struct Operations {
  std::uint32_t bits = 0;

  [[nodiscard]] bool has(model::Operation operation) const {
    return ((bits >> static_cast<unsigned>(operation)) & 1U) != 0;
  }
};

// Tells a topic that is absent from one that the listing of all leaves out for want of a right.
struct NamedTopics {
  model::Layout layout;
  std::map<std::string, model::ErrorCode, std::less<>> errors;
  // If they were asked for. Without Describe on a resource, the broker tells none.
  std::map<std::string, Operations> operations;
  Operations cluster_operations;

  [[nodiscard]] bool is_missing(std::string_view topic) const {
    const auto found = errors.find(topic);
    return found != errors.end() && found->second == model::ErrorCode::unknown_topic_or_partition;
  }
};

Request metadata_request(const std::vector<std::string>& topics, bool with_operations = false);
NamedTopics read_named_topics(const Reply& reply);

}  // namespace tidemark::wire
