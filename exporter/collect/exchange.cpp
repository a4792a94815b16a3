#include "collect/exchange.hpp"

#include <fmt/core.h>

namespace tidemark::collect {

void open_answer(const broker::Answer& answer, model::ApiKey api, model::Faults& faults,
                 const std::function<void(const wire::Reply&)>& read) {
  if (!answer) {
    faults.push_back({api, answer.failure()});
    return;
  }
  try {
    read(*answer);
  } catch (const wire::Malformed& error) {
    faults.push_back(
        {api,
         {model::cause::malformed, fmt::format("a broker's reply to {} version {} is malformed ({})",
                                               name(api), answer->version, error.what())}});
  }
}

void Exchange::add(model::BrokerId broker, wire::Request request, Read read) {
  readers_.emplace_back(request.api, std::move(read));
  calls_.push_back({broker, std::move(request)});
}

void Exchange::run(broker::Pool& pool, model::Faults& faults) {
  const std::vector<broker::Answer> answers = pool.exchange(std::move(calls_));
  for (std::size_t i = 0; i < answers.size(); ++i)
    open_answer(answers[i], readers_[i].first, faults, readers_[i].second);
}

}  // namespace tidemark::collect
