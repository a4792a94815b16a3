// What to collect from one cluster, and how often.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "broker/pool.hpp"
#include "collect/filter.hpp"
#include "model/observation.hpp"
#include "model/rules.hpp"
#include "rdkafka/admin.hpp"
#include "rdkafka/security.hpp"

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
  // The name of its [[clusters]] entry, if it has one.
  std::string entry;
  std::vector<model::Address> bootstrap;
  rdkafka::Properties properties;
  rdkafka::LoginSettings login;
  // Made from the two above.
  auth::Security security;

  SourceKind source{};
  model::Duration interval{};
  // Then `interval` is the shortest.
  bool has_auto_interval = false;
  model::Duration slow_interval{};
  model::Duration timeout{};
  model::Duration rate_window{};
  // None lets it follow the interval.
  std::optional<model::Duration> floor_window;
  std::size_t max_group_partitions = 0;
  std::size_t max_groups = std::numeric_limits<std::size_t>::max();

  Filter topics;
  Filter groups;
  // Empty for all.
  std::set<model::GroupState> states;
  std::set<model::GroupState> excluded_states;
  model::Shard shard;
  std::vector<std::string> declared_groups;
  // Leaves out every group but those, whatever the filters say.
  bool has_declared_groups_only = false;
  model::Needs needs;
  model::Policies policies;
  model::TimeLagRules time_lag;
  ProbeOptions probe;

  [[nodiscard]] bool checks_rights() const {
    return needs.has(model::Need::rights) && !policies.rights.empty() && shard.is_first();
  }
  [[nodiscard]] bool probes() const { return probe.enabled && shard.is_first(); }

  [[nodiscard]] broker::Options for_pool() const {
    broker::Options pool{
        .bootstrap = bootstrap, .security = security, .timeout = timeout, .longest_backoff = interval};
    if (const auto client_id = properties.find("client.id"); client_id != properties.end()) {
      pool.client_id = client_id->second;
    }
    return pool;
  }

  // `pace` is the interval in force.
  [[nodiscard]] model::Rules for_history(model::Duration pace) const {
    // What the floor needs in order to meet the bottom of each partition's sawtooth.
    constexpr int cycles_in_floor_window = 120;
    model::Rules rules{
        rate_window, 3 * std::max(slow_interval, pace), max_group_partitions, needs, policies, time_lag,
        shard};
    rules.time_lag.floor_window =
        floor_window.value_or(std::max(time_lag.floor_window, cycles_in_floor_window * pace));
    return rules;
  }

  [[nodiscard]] rdkafka::Options for_librdkafka() const { return {bootstrap, properties, timeout, security}; }
};

}  // namespace tidemark::collect
