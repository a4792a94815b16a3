// How each family of the snapshot part is written.
#pragma once

#include "metrics/text_writer.hpp"
#include "model/snapshot.hpp"

namespace tidemark::metrics {

using Write = std::function<void(TextWriter&, const model::Snapshot&)>;
using Writers = std::vector<std::pair<Family, Write>>;

Writers topic_writers();
Writers group_writers(bool owned_partitions_only);
Writers drift_writers();

}  // namespace tidemark::metrics
