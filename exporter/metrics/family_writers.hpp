// How each family of the snapshot part is written.
#pragma once

#include "metrics/text_writer.hpp"
#include "model/policy.hpp"
#include "model/snapshot.hpp"

namespace tidemark::metrics {

using Write = std::function<void(TextWriter&, const model::Snapshot&)>;
using Writers = std::vector<std::pair<Family, Write>>;

// The policies must outlive the result.
Writers topic_writers(const model::Policies& policies);
Writers group_writers(const model::Policies& policies, bool owned_partitions_only);
Writers drift_writers();

}  // namespace tidemark::metrics
