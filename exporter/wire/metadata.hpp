// Metadata: brokers, topics and partitions.
#pragma once

#include <map>

#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

// Asks for every topic, and creates none.
Request metadata_request();
model::Layout read_metadata(const Reply& reply, const model::NameFilter& keep_topic);

// Tells a topic that is absent from one that the listing of all leaves out for want of a right.
struct NamedTopics {
  model::Layout layout;
  std::map<std::string, model::ErrorCode, std::less<>> errors;

  [[nodiscard]] bool is_missing(std::string_view topic) const {
    const auto found = errors.find(topic);
    return found != errors.end() && found->second == model::ErrorCode::unknown_topic_or_partition;
  }
};

Request metadata_request(const std::vector<std::string>& topics);
NamedTopics read_named_topics(const Reply& reply);

}  // namespace tidemark::wire
