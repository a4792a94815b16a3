// One round of holding the declared rights against the cluster's ACLs.
#pragma once

#include "broker/pool.hpp"
#include "rdkafka/acls.hpp"

namespace tidemark::collect {

model::RightsSurvey read_rights(broker::Pool& pool, rdkafka::Admin& admin,
                                std::span<const model::Right> rights, model::BrokerId broker,
                                model::Faults& faults);

}  // namespace tidemark::collect
