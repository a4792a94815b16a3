// Admin calls about topics: their layout, offsets and settings.
#pragma once

#include <span>

#include "model/observation.hpp"
#include "model/policy.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::rdkafka {

model::Result<model::Layout> read_layout(Admin& admin, const model::NameFilter& keep_topic);

// Fills in one edge of `partitions`, which share a leader. Safe to call for several leaders at once.
rd_kafka_resp_err_t read_offsets(const Admin& admin, model::Layout& layout,
                                 std::span<const model::Index> partitions, model::LogEdge edge);

// Those that the exporter's families need, and those that `declared` has.
model::Survey<model::TopicSettings> read_settings(Admin& admin, const model::Layout& layout,
                                                  const model::DeclaredTopics& declared,
                                                  model::BrokerId broker, model::Faults& faults);

}  // namespace tidemark::rdkafka
