// A cluster's brokers, topics and partitions, as flat vectors.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "model/types.hpp"

namespace tidemark::model {

// The topic that Kafka creates when the first transactional producer starts.
inline constexpr std::string_view transaction_log = "__transaction_state";

struct Broker {
  BrokerId id{};
  Address address;
};

enum class LogEdge : std::uint8_t { end, start, last_stable };

// The timestamp that stands for an edge in an offset look-up.
constexpr std::int64_t timestamp_of(LogEdge edge) { return edge == LogEdge::start ? -2 : -1; }

struct Partition {
  std::optional<Offset> high_watermark;
  std::optional<Offset> log_start;
  // Where the oldest open transaction begins, or else the end.
  std::optional<Offset> last_stable;
  std::optional<BrokerId> leader;
  std::uint16_t replicas = 0;
  std::uint16_t in_sync_replicas = 0;
  BrokerId first_replica{-1};

  [[nodiscard]] bool leader_is_preferred() const { return leader == first_replica; }
  [[nodiscard]] bool is_under_replicated() const { return in_sync_replicas < replicas; }
  std::optional<Offset>& offset(LogEdge edge) {
    if (edge == LogEdge::last_stable) return last_stable;
    return edge == LogEdge::end ? high_watermark : log_start;
  }
};

// What a shard wants of a topic: its series, only what the lag of its own groups takes, or nothing.
enum class Interest : std::uint8_t { own, read, none };

// Partition N of a topic is Layout::partitions[first_partition + N].
struct Topic {
  std::string name;
  TopicId id{};
  Index first_partition = 0;
  Index partition_count = 0;
  Interest interest = Interest::own;
};

struct Layout {
  std::string cluster_id;
  std::vector<Broker> brokers;
  // Named as a replica but not listed as a broker, which is how Kafka shows one that is down.
  std::vector<BrokerId> missing_brokers;
  // Sorted by name; the partitions follow in the same order.
  std::vector<Topic> topics;
  std::vector<Partition> partitions;
  // Before the topic filter.
  std::size_t visible_topics = 0;
  bool shows_transaction_log = false;

  [[nodiscard]] const Topic* find_topic(std::string_view name) const;
  [[nodiscard]] const Topic& topic_of(Index partition) const;
  [[nodiscard]] Index index_of(const Topic& topic) const {
    return static_cast<Index>(&topic - topics.data());
  }
  [[nodiscard]] std::span<const Partition> partitions_of(const Topic& topic) const {
    return std::span(partitions).subspan(topic.first_partition, topic.partition_count);
  }
};

// Where a partition that Kafka names stands in Layout::partitions. None for an unknown topic or number.
std::optional<Index> partition_index(const Topic* topic, std::int32_t partition_number);

using NameFilter = std::function<bool(std::string_view)>;

// Takes metadata in the order that a broker gives it.
class LayoutBuilder {
 public:
  void add_broker(Broker broker);
  void add_topic(std::string name, const TopicId& id, Index partition_count);
  // Describes a partition of the topic added last. A negative leader means none.
  void set_partition(std::int32_t partition_number, std::int32_t leader,
                     std::span<const std::int32_t> replicas, std::size_t in_sync_replicas);
  Layout finish(std::string cluster_id, const NameFilter& keep_topic) &&;

 private:
  Layout unsorted_;
  std::set<BrokerId> replica_holders_;
};

}  // namespace tidemark::model
