// Reads ACLs through the Admin API, and holds the declared rights against them.
#pragma once

#include "model/acl.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::rdkafka {

// librdkafka takes a refusal for an empty list, so the caller must know that the ACLs can be read.
model::RightsSurvey survey_rights(Admin& admin, std::span<const model::Right> rights, model::BrokerId broker,
                                  model::Faults& faults);

}  // namespace tidemark::rdkafka
