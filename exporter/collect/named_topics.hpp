// Asks for topics by name. The listing of all topics does not tell a missing one from a hidden one.
#pragma once

#include "broker/pool.hpp"
#include "wire/metadata.hpp"

namespace tidemark::collect {

// None if no broker answers. A topic that may not be described is a fault.
std::optional<wire::NamedTopics> read_named_topics(broker::Pool& pool, const std::vector<std::string>& names,
                                                   model::Faults& faults);

}  // namespace tidemark::collect
