#include "collect/own_rights.hpp"

#include "collect/exchange.hpp"
#include "wire/describe_groups.hpp"

namespace tidemark::collect {

std::optional<OwnRights> read_own_rights(broker::Pool& pool, const std::string& probe_topic,
                                         model::Faults& faults) {
  const std::string unused_name = "0-tidemark-check";
  OwnRights rights;
  const auto ask = [&](const wire::Request& request, const Exchange::Read& read) {
    for (const broker::Answer& answer : pool.ask_any(request)) open_answer(answer, request.api, faults, read);
  };
  ask(wire::metadata_request({unused_name, probe_topic}, true), [&](const wire::Reply& reply) {
    wire::NamedTopics told = wire::read_named_topics(reply);
    rights.on_cluster = told.cluster_operations;
    rights.on_any_topic = told.operations[unused_name];
    rights.on_probe_topic = told.operations[probe_topic];
    rights.is_probe_topic_missing = told.is_missing(probe_topic);
  });
  // A broker checks the right before it finds that it is not the coordinator.
  ask(wire::describe_groups_request(model::GroupType::classic, {unused_name}), [&](const wire::Reply& reply) {
    for (const wire::GroupDescription& told :
         wire::read_group_descriptions(model::GroupType::classic, reply, {}))
      rights.describes_any_group = told.error != model::ErrorCode::group_authorization_failed;
  });
  return faults.empty() ? std::optional(rights) : std::nullopt;
}

}  // namespace tidemark::collect
