// Admin calls about consumer groups. librdkafka sends one request for each group.
#pragma once

#include "model/observation.hpp"
#include "rdkafka/admin.hpp"

namespace tidemark::rdkafka {

// Each reader takes the event that its call gave, and adds the errors in it to `faults`.

AdminCall list_groups_call(model::BrokerId broker);
std::vector<model::Group> read_listing(Admin& admin, const Event& event, model::BrokerId broker,
                                       model::Faults& faults);

// The group must outlive the call.
AdminCall describe_group_call(const model::Group& group);
void read_members(Admin& admin, const Event& event, const model::Layout& layout, model::Group& group,
                  model::Faults& faults);

AdminCall list_commits_call(const model::Group& group);
void read_commits(Admin& admin, const Event& event, const model::Layout& layout, model::Group& group,
                  model::Faults& faults);

}  // namespace tidemark::rdkafka
