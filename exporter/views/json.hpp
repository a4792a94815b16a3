// The document of /api/v1/groups and of `lag --json`, which docs/on-call.md describes.
#pragma once

#include "views/status.hpp"

namespace tidemark::views {

// One line of ASCII, without its line end.
std::string groups_as_json(const Status& status, std::span<const model::RankedGroup> groups,
                           bool with_partitions);

}  // namespace tidemark::views
