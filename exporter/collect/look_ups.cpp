#include "collect/look_ups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "collect/exchange.hpp"
#include "wire/list_offsets.hpp"

namespace tidemark::collect {
namespace {

using model::ApiKey;
using model::BrokerId;
using model::Clock;
using model::LookUp;

constexpr auto cycle_patience = std::chrono::seconds(1);
// Past this, the brokers that have answered go on to the next round without the others.
constexpr auto round_patience = std::chrono::milliseconds(200);

}  // namespace

model::LookUpService LookUps::service(const model::Layout& layout, model::Faults& faults) {
  const auto all_support = [&](wire::Version version) {
    return std::ranges::all_of(layout.brokers, [&](const model::Broker& broker) {
      return !pool_.is_up(broker.id) || pool_.supports(broker.id, ApiKey::list_offsets, version);
    });
  };
  const model::Instant deadline = Clock::now() + cycle_patience;
  return {.ask =
              [this, &layout, &faults, deadline](std::span<const LookUp> round) {
                send_and_wait(round, layout, deadline);
                return take_ended(layout, faults);
              },
          .can_ask =
              [this, &layout](model::Index partition) {
                const auto leader = layout.partitions[partition].leader;
                return leader && !under_way_.contains(*leader);
              },
          .await_latecomer = [this, deadline] { return await_latecomer(deadline); },
          .tells_max_timestamp = all_support(wire::list_offsets_with_max_timestamp),
          .tells_local_start = all_support(wire::list_offsets_with_local_start)};
}

void LookUps::send_and_wait(std::span<const LookUp> round, const model::Layout& layout,
                            model::Instant deadline) {
  std::map<BrokerId, std::vector<LookUp>> by_leader;
  for (const LookUp& look_up : round)
    by_leader[*layout.partitions[look_up.partition].leader].push_back(look_up);

  std::vector<std::shared_ptr<const broker::Job>> jobs;
  for (const auto& [leader, look_ups] : by_leader) {
    const auto job = pool_.start_aside({leader, wire::look_up_request(layout, look_ups)});
    if (!job) continue;
    jobs.push_back(under_way_[leader].job = job);
    under_way_[leader].awaited_until = deadline;
    for (const LookUp& look_up : look_ups) {
      const model::Topic& topic = layout.topic_of(look_up.partition);
      const auto number = static_cast<std::int32_t>(look_up.partition - topic.first_partition);
      under_way_[leader].asked.push_back({topic.name, topic.id, number, look_up.probe});
    }
    sent_ += look_ups.size();
  }
  if (jobs.empty()) return;
  pool_.wait_until(std::min(deadline, Clock::now() + round_patience),
                   [&] { return std::ranges::all_of(jobs, &broker::Job::done); });
  pool_.wait_until(deadline, [&] { return std::ranges::any_of(jobs, &broker::Job::done); });
}

bool LookUps::await_latecomer(model::Instant deadline) {
  const auto is_awaited = [&](const auto& entry) { return entry.second.awaited_until == deadline; };
  const auto has_come = [&] {
    return std::ranges::any_of(under_way_, [](const auto& entry) { return entry.second.job->done; });
  };
  if (std::ranges::any_of(under_way_, is_awaited)) pool_.wait_until(deadline, has_come);
  return has_come();
}

std::vector<LookUp> LookUps::take_ended(const model::Layout& layout, model::Faults& faults) {
  std::vector<LookUp> ended;
  std::erase_if(under_way_, [&](const auto& entry) {
    const auto& [job, asked, awaited_until] = entry.second;
    // The connection to a broker that has left ends its job no more.
    if (!job->done) return Clock::now() > job->deadline + cycle_patience;
    std::map<model::Index, model::Finding> findings;
    open_answer(job->answers.front(), ApiKey::list_offsets, faults, [&](const wire::Reply& reply) {
      const std::string subject = fmt::format("look-ups by time on broker {}", number(entry.first));
      for (const wire::PartitionOffset& told : wire::read_list_offsets(reply, layout)) {
        add_refusal(faults, ApiKey::list_offsets, told.error, subject);
        if (told.error == model::ErrorCode::none)
          findings[told.partition] = {told.offset.value_or(-1), told.stamp};
      }
    });
    for (const Asked& one : asked) {
      const model::Topic* topic = layout.find_topic(one.topic);
      const auto partition = model::partition_index(topic, one.partition_number);
      if (partition && topic->id == one.topic_id && findings.contains(*partition))
        ended.push_back({*partition, one.probe, findings[*partition]});
    }
    return true;
  });
  return ended;
}

}  // namespace tidemark::collect
