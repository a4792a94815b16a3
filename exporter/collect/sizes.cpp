#include "collect/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "collect/exchange.hpp"
#include "model/sum.hpp"
#include "wire/describe_log_dirs.hpp"

namespace tidemark::collect {
namespace {

// Stands for a disk size that does not fit, until the topic's sum is known.
constexpr std::int64_t too_many_bytes = INT64_MAX;

void add_disk_bytes(model::TopicSize& size, std::int64_t bytes) {
  size.disk_bytes = model::sum_of(size.disk_bytes.value_or(0), bytes).value_or(too_many_bytes);
}

// One copy's size is unknown unless every leader answered. The disk's counts the replicas that did.
model::TopicSize sum(std::span<const model::TopicSize> partitions) {
  model::TopicSize total{.leader_bytes = 0};
  for (const model::TopicSize& partition : partitions) {
    total.leader_bytes = model::sum_of(total.leader_bytes, partition.leader_bytes);
    if (partition.disk_bytes) add_disk_bytes(total, *partition.disk_bytes);
  }
  if (total.disk_bytes == too_many_bytes) total.disk_bytes.reset();
  return total;
}

}  // namespace

model::Survey<model::TopicSize> read_sizes(broker::Pool& pool, const model::Layout& layout,
                                           model::Faults& faults) {
  model::Survey<model::TopicSize> survey{.at = model::Clock::now()};
  if (std::ranges::count(layout.topics, model::Interest::own, &model::Topic::interest) == 0) return survey;

  pool.set_brokers(layout.brokers);
  std::vector<model::TopicSize> partitions(layout.partitions.size());
  const wire::Request request = wire::describe_log_dirs_request(layout);
  Exchange exchange;
  for (const model::Broker& broker : layout.brokers) {
    exchange.add(broker.id, request, [&, id = broker.id](const wire::Reply& reply) {
      const wire::LogDirs dirs = wire::read_describe_log_dirs(reply, layout);
      // A missing right is one fault, not one for each broker.
      const bool is_denied = dirs.error == model::ErrorCode::cluster_authorization_failed;
      add_refusal(faults, request.api, dirs.error,
                  is_denied ? "log sizes" : fmt::format("log sizes of broker {}", number(id)));
      for (const wire::ReplicaSize& replica : dirs.replicas) {
        model::TopicSize& size = partitions[replica.partition];
        add_disk_bytes(size, replica.bytes);
        if (!replica.is_future && layout.partitions[replica.partition].leader == id)
          size.leader_bytes = replica.bytes;
      }
    });
  }
  exchange.run(pool, faults);

  for (const model::Topic& topic : layout.topics) {
    survey.topics[topic.name] = {
        topic.id, sum(std::span(partitions).subspan(topic.first_partition, topic.partition_count))};
  }
  return survey;
}

}  // namespace tidemark::collect
