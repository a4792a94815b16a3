// Metadata: brokers, topics and partitions.
#pragma once

#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

// Asks for every topic, and creates none.
Request metadata_request();
model::Layout read_metadata(const Reply& reply, const model::NameFilter& keep_topic);

// Tells a topic that is absent from one that the listing of all leaves out for want of a right.
Request metadata_request(std::string_view topic);
model::ErrorCode read_topic_error(const Reply& reply);

}  // namespace tidemark::wire
