// Compares a topic with its [[topics]] entry.
#pragma once

#include "model/observation.hpp"
#include "model/policy.hpp"

namespace tidemark::model {

struct Comparison {
  // `partitions`, `replication_factor` or the name of one of Kafka's settings.
  std::string setting;
  std::string declared;
  // None if the broker has no such setting.
  std::optional<std::string> actual;
  bool differs = false;
};

// One for each thing that is both declared and known.
std::vector<Comparison> compare(const DeclaredTopic& declared, std::span<const Partition> partitions,
                                const TopicSettings& settings);

// For one that differs.
std::string describe_difference(const Comparison& comparison);

// As Kafka reads them: 0.50 is 0.5, TRUE is true, and a list has no order.
bool is_same_setting(std::string_view one, std::string_view other);

}  // namespace tidemark::model
