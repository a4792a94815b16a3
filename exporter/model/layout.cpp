#include "model/layout.hpp"

#include <algorithm>

#include "model/sorted.hpp"

namespace tidemark::model {

const Topic* Layout::find_topic(std::string_view name) const {
  const auto found = std::ranges::lower_bound(topics, name, std::less<>{}, &Topic::name);
  return found != topics.end() && found->name == name ? &*found : nullptr;
}

const Topic& Layout::topic_of(Index partition) const {
  return *std::prev(std::ranges::upper_bound(topics, partition, {}, &Topic::first_partition));
}

std::optional<Index> partition_index(const Topic* topic, std::int32_t partition_number) {
  if (topic == nullptr || static_cast<Index>(partition_number) >= topic->partition_count) return std::nullopt;
  return topic->first_partition + static_cast<Index>(partition_number);
}

void LayoutBuilder::add_broker(Broker broker) { unsorted_.brokers.push_back(std::move(broker)); }

void LayoutBuilder::add_topic(std::string name, const TopicId& id, Index partition_count) {
  const auto first = static_cast<Index>(unsorted_.partitions.size());
  unsorted_.topics.push_back({std::move(name), id, first, partition_count});
  unsorted_.partitions.resize(unsorted_.partitions.size() + partition_count);
}

void LayoutBuilder::set_partition(std::int32_t partition_number, std::int32_t leader,
                                  std::span<const std::int32_t> replicas, std::size_t in_sync_replicas) {
  const auto index = partition_index(&unsorted_.topics.back(), partition_number);
  if (!index) return;
  Partition& partition = unsorted_.partitions[*index];
  if (leader >= 0) partition.leader = BrokerId{leader};
  partition.replicas = static_cast<std::uint16_t>(replicas.size());
  partition.in_sync_replicas = static_cast<std::uint16_t>(in_sync_replicas);
  if (!replicas.empty()) partition.first_replica = BrokerId{replicas.front()};
  for (const std::int32_t replica : replicas) replica_holders_.insert(BrokerId{replica});
}

Layout LayoutBuilder::finish(std::string cluster_id, const NameFilter& keep_topic) && {
  Layout layout{.cluster_id = std::move(cluster_id), .brokers = std::move(unsorted_.brokers)};
  sort_unique(layout.brokers, &Broker::id);
  for (const Broker& broker : layout.brokers) replica_holders_.erase(broker.id);
  layout.missing_brokers.assign(replica_holders_.begin(), replica_holders_.end());

  // A topic that is still being created is listed without partitions.
  std::erase_if(unsorted_.topics, [](const Topic& topic) { return topic.partition_count == 0; });
  sort_unique(unsorted_.topics, &Topic::name);
  layout.visible_topics = unsorted_.topics.size();
  layout.shows_transaction_log = unsorted_.find_topic(transaction_log) != nullptr;
  for (Topic& topic : unsorted_.topics) {
    if (!keep_topic(topic.name)) continue;
    const auto partitions = unsorted_.partitions_of(topic);
    topic.first_partition = static_cast<Index>(layout.partitions.size());
    layout.partitions.insert(layout.partitions.end(), partitions.begin(), partitions.end());
    layout.topics.push_back(std::move(topic));
  }
  return layout;
}

}  // namespace tidemark::model
