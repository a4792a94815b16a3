// The settings that decide what is made of an observation.
#pragma once

#include "model/look_ups.hpp"
#include "model/needs.hpp"
#include "model/policy.hpp"
#include "model/shard.hpp"

namespace tidemark::model {

struct TimeLagRules {
  Budget budget;
  Duration floor_window = std::chrono::minutes(10);
  // None leaves it to whether the cluster has transactions.
  std::optional<Offset> marker_allowance;
  bool may_read_remote = false;
};

struct Rules {
  Duration rate_window = std::chrono::minutes(1);
  // How long a size or a setting stands when no later survey confirms it.
  Duration survey_lifetime = std::chrono::seconds(90);
  // The most group/partition pairs that are exported.
  std::size_t max_group_partitions = 1'000'000;
  Needs needs;
  Policies policies;
  TimeLagRules time_lag;
  Shard shard;
};

}  // namespace tidemark::model
