// The one place where failed calls and malformed replies become faults.
#pragma once

#include <functional>

#include "broker/pool.hpp"

namespace tidemark::collect {

// Calls `read` if the answer is a reply.
void open_answer(const broker::Answer& answer, model::ApiKey api, model::Faults& faults,
                 const std::function<void(const wire::Reply&)>& read);

// A batch of calls, each with the code that reads its reply.
class Exchange {
 public:
  using Read = std::function<void(const wire::Reply&)>;

  void add(model::BrokerId broker, wire::Request request, Read read);
  void run(broker::Pool& pool, model::Faults& faults);

 private:
  std::vector<broker::Call> calls_;
  std::vector<std::pair<model::ApiKey, Read>> readers_;
};

}  // namespace tidemark::collect
