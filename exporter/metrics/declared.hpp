// The samples that a [[groups]] entry gives. The cluster's groups have them in the snapshot part, and those
// of a daemon without a cluster in the live part.
#pragma once

#include "metrics/catalogue.hpp"
#include "model/policy.hpp"

namespace tidemark::metrics {

using NamedLabels = std::map<std::string, std::string>;

struct DeclaredSample {
  double value = 0;
  // After `consumergroup`.
  NamedLabels labels;
};

inline constexpr std::array declared_group_families{Family::lag_limit, Family::lag_limit_seconds,
                                                    Family::group_declared_info};

inline std::optional<DeclaredSample> declared_sample(Family family, const model::GroupPolicy* policy) {
  if (policy == nullptr) return std::nullopt;
  if (family == Family::lag_limit && policy->max_lag) return {{static_cast<double>(*policy->max_lag)}};
  if (family == Family::lag_limit_seconds && policy->max_lag_time)
    return {{model::in_seconds(*policy->max_lag_time)}};
  if (family != Family::group_declared_info) return std::nullopt;
  DeclaredSample info{1, policy->labels};
  info.labels["alert"] = policy->alert ? "true" : "false";
  return info;
}

}  // namespace tidemark::metrics
