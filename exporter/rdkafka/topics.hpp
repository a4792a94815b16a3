// Admin calls about topics: their layout, offsets and settings, and creating them.
#pragma once

#include <span>

#include "model/observation.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::rdkafka {

model::Result<model::Layout> read_layout(Admin& admin, const model::NameFilter& keep_topic);

// Fills in one edge of `partitions`, which share a leader. Safe to call for several leaders at once.
rd_kafka_resp_err_t read_offsets(const Admin& admin, model::Layout& layout,
                                 std::span<const model::Index> partitions, model::LogEdge edge);

model::Survey<model::TopicSettings> read_settings(Admin& admin, const model::Layout& layout,
                                                  model::BrokerId broker, model::Faults& faults);

struct NewTopic {
  std::string name;
  int partitions = 1;
  int replication_factor = 1;
  Properties settings;
};

// A topic that exists is left as it is. Throws std::runtime_error.
void create_topics(Admin& admin, std::span<const NewTopic> topics);

}  // namespace tidemark::rdkafka
