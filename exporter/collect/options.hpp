// What to collect from one cluster, and how often.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "broker/pool.hpp"
#include "collect/filter.hpp"
#include "model/observation.hpp"
#include "model/rules.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::collect {

enum class SourceKind : std::uint8_t { native, librdkafka };

struct ProbeOptions {
  bool enabled = false;
  std::string topic;
  bool may_create = false;
  model::Duration interval{};
  model::Duration timeout{};
};

struct Options {
  // The `kafka_cluster` label. None stands for the cluster's id.
  std::optional<std::string> name;
  std::vector<model::Address> bootstrap;
  rdkafka::Properties properties;
  auth::Security security;

  SourceKind source{};
  model::Duration interval{};
  model::Duration slow_interval{};
  model::Duration timeout{};
  model::Duration rate_window{};
  std::size_t max_group_partitions = 0;

  Filter topics;
  Filter groups;
  std::vector<std::string> declared_groups;
  model::Needs needs;
  model::Policies policies;
  model::TimeLagRules time_lag;
  ProbeOptions probe;

  [[nodiscard]] bool checks_rights() const {
    return needs.has(model::Need::rights) && !policies.rights.empty();
  }

  [[nodiscard]] broker::Options for_pool() const {
    broker::Options pool{
        .bootstrap = bootstrap, .security = security, .timeout = timeout, .longest_backoff = interval};
    if (const auto client_id = properties.find("client.id"); client_id != properties.end()) {
      pool.client_id = client_id->second;
    }
    return pool;
  }

  [[nodiscard]] model::Rules for_history() const {
    return {rate_window, 3 * std::max(slow_interval, interval), max_group_partitions, needs, policies,
            time_lag};
  }

  [[nodiscard]] rdkafka::Options for_librdkafka() const { return {bootstrap, properties, timeout, security}; }
};

}  // namespace tidemark::collect
