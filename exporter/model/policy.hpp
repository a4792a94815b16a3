// What the configuration declares of groups, topics and rights.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "model/acl.hpp"

namespace tidemark::model {

struct GroupPolicy {
  std::optional<std::size_t> max_lag;
  std::optional<Duration> max_lag_time;
  bool alert = true;
  // For routing its alerts.
  std::map<std::string, std::string> labels;
};

struct DeclaredTopic {
  std::optional<int> partitions;
  std::optional<int> replication_factor;
  std::map<std::string, std::string> config;
};
using DeclaredTopics = std::map<std::string, DeclaredTopic>;

struct Policies {
  // Null for a group that no entry covers. The policy lives as long as the function.
  std::function<const GroupPolicy*(std::string_view group)> of_group = [](std::string_view) {
    return nullptr;
  };
  // Records per second, by topic.
  std::map<std::string, double> expected_rates;
  // By topic.
  std::map<std::string, Offset> marker_allowances;
  DeclaredTopics topics;
  std::vector<Right> rights;
};

}  // namespace tidemark::model
