// Why a group lags, as far as one snapshot shows it.
#pragma once

#include "model/standing.hpp"

namespace tidemark::model {

// A likelier cause comes before those that may only follow from it.
enum class Cause : std::uint8_t {
  missing,
  unreadable,
  rebalancing,
  no_members,
  unowned_partitions,
  stuck_partition,
  hot_partition,
  idle_members,
  outrun,
  not_gaining,
  catching_up,
  uncommitted_partitions,
  records_lost,
};

std::string_view name(Cause cause);
// The name of a page in docs/runbooks.
std::string_view runbook_for(Cause cause);

struct Suspicion {
  Cause cause{};
  // With its evidence.
  std::string text;
};

// The likeliest first. Empty for a group with which nothing is wrong.
std::vector<Suspicion> diagnose(const RankedGroup& group);

}  // namespace tidemark::model
