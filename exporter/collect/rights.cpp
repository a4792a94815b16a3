#include "collect/rights.hpp"

#include "collect/exchange.hpp"
#include "wire/describe_acls.hpp"

namespace tidemark::collect {

model::RightsSurvey read_rights(broker::Pool& pool, rdkafka::Admin& admin,
                                std::span<const model::Right> rights, model::BrokerId broker,
                                model::Faults& faults) {
  std::optional<model::ErrorCode> error;
  Exchange exchange;
  exchange.add(broker, wire::describe_acls_request(),
               [&](const wire::Reply& reply) { error = wire::read_describe_acls_error(reply); });
  exchange.run(pool, faults);
  if (error == model::ErrorCode::none) return survey_rights(admin, rights, broker, faults);

  model::RightsSurvey survey{.at = model::Clock::now()};
  // Without an authorizer, everyone may do everything.
  if (error == model::ErrorCode::security_disabled) {
    for (const model::Right& right : rights) survey.rights.push_back({right.permission, true});
  } else if (error) {
    add_refusal(faults, model::ApiKey::describe_acls, *error, "ACLs");
  }
  return survey;
}

}  // namespace tidemark::collect
