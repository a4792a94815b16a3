#include "collect/named_topics.hpp"

#include "collect/exchange.hpp"
#include "model/text.hpp"

namespace tidemark::collect {

std::optional<wire::NamedTopics> read_named_topics(broker::Pool& pool, const std::vector<std::string>& names,
                                                   model::Faults& faults) {
  constexpr model::ApiKey api = model::ApiKey::metadata;
  std::optional<wire::NamedTopics> told;
  for (const broker::Answer& answer : pool.ask_any(wire::metadata_request(names)))
    open_answer(answer, api, faults,
                [&](const wire::Reply& reply) { told = wire::read_named_topics(reply); });
  if (!told) return std::nullopt;
  for (const auto& [name, error] : told->errors) add_refusal(faults, api, error, model::named("topic", name));
  return told;
}

}  // namespace tidemark::collect
