// Asks what the exporter's own user may do. Listings leave out what is denied, and so cannot tell.
#pragma once

#include "broker/pool.hpp"
#include "wire/metadata.hpp"

namespace tidemark::collect {

struct OwnRights {
  wire::Operations on_cluster;
  // Tried on a name that nothing has, which only a wildcard covers.
  wire::Operations on_any_topic;
  bool describes_any_group = false;
  wire::Operations on_probe_topic;
  bool is_probe_topic_missing = false;
};

// Changes nothing. None if a broker does not answer.
std::optional<OwnRights> read_own_rights(broker::Pool& pool, const std::string& probe_topic,
                                         model::Faults& faults);

}  // namespace tidemark::collect
