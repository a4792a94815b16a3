// Takes the time-lag search's look-ups to the brokers. A look-up can read an old segment from disk, so a
// cycle waits only briefly for them; answers that come later serve a later cycle.
#pragma once

#include <map>
#include <utility>

#include "broker/pool.hpp"
#include "model/look_ups.hpp"

namespace tidemark::collect {

class LookUps {
 public:
  explicit LookUps(broker::Pool& pool) : pool_(pool) {}

  // For one cycle. Both must outlive the result.
  model::LookUpService service(const model::Layout& layout, model::Faults& faults);

  // How many were sent since the last call.
  std::uint64_t take_count() { return std::exchange(sent_, 0); }

 private:
  // By name, since a later cycle's layout has other indices.
  struct Asked {
    std::string topic;
    model::TopicId topic_id;
    std::int32_t partition_number;
    model::Probe probe;
  };
  struct UnderWay {
    std::shared_ptr<const broker::Job> job;
    std::vector<Asked> asked;
    // Only the cycle that asked waits for it.
    model::Instant awaited_until;
  };

  void send_and_wait(std::span<const model::LookUp> round, const model::Layout& layout,
                     model::Instant deadline);
  bool await_latecomer(model::Instant deadline);
  std::vector<model::LookUp> take_ended(const model::Layout& layout, model::Faults& faults);

  broker::Pool& pool_;
  std::map<model::BrokerId, UnderWay> under_way_;
  std::uint64_t sent_ = 0;
};

}  // namespace tidemark::collect
