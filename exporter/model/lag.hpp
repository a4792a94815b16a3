// The rules for lag in records.
#pragma once

#include <optional>

#include "model/snapshot.hpp"

namespace tidemark::model {

// Records that the group can still read. None for a commit past the end, or without the offsets to tell.
std::optional<Offset> lag(Offset committed, const Partition& partition);

// The sum of a subscription's lags. None while a committed partition's offsets are unknown.
std::optional<Offset> backlog(const Snapshot& snapshot, const Subscription& subscription);

}  // namespace tidemark::model
