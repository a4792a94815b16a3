// The part of a scrape that changes once a cycle: brokers, topics and groups.
#pragma once

#include <memory>

#include "metrics/text_writer.hpp"
#include "model/policy.hpp"
#include "model/snapshot.hpp"

namespace tidemark::metrics {

using Snapshots = std::vector<std::shared_ptr<const model::Snapshot>>;

void write_snapshots(const Snapshots& snapshots, const Selection& selection, const Style& style,
                     const TextSink& sink);

}  // namespace tidemark::metrics
