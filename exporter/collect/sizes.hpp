// Topic sizes, from every broker's log directories.
#pragma once

#include "broker/pool.hpp"
#include "model/observation.hpp"

namespace tidemark::collect {

model::Survey<model::TopicSize> read_sizes(broker::Pool& pool, const model::Layout& layout,
                                           model::Faults& faults);

}  // namespace tidemark::collect
