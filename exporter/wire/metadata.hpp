// Metadata: brokers, topics and partitions.
#pragma once

#include "model/layout.hpp"
#include "wire/message.hpp"

namespace tidemark::wire {

// Asks for every topic, and creates none.
Request metadata_request();
model::Layout read_metadata(const Reply& reply, const model::NameFilter& keep_topic);

}  // namespace tidemark::wire
