// Real clients that keep count, so that what the exporter shows can be held between two bounds.
#pragma once

#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "rdkafka/client.hpp"

namespace tidemark::soak {

// On every broker.
inline constexpr const char* spread_topic = "spread";
inline constexpr int spread_partitions = 6;
inline constexpr int records_per_second = 20;

// Its one partition has its one replica there.
inline std::string pinned_topic(int broker) { return "pinned-" + std::to_string(broker); }

using Partition = std::pair<std::string, int>;
using Offsets = std::map<Partition, double>;

struct Tally {
  // No end or commit can be above this.
  Offsets ceiling;
  // None can be below these.
  Offsets acknowledged;
  std::map<std::string, Offsets> committed;
};

class Workload {
 public:
  // Returns when every group has a commit on every partition.
  explicit Workload(const std::string& servers);

  [[nodiscard]] Tally tally() const;

 private:
  void produce(const std::stop_token& stop);
  void consume(const std::string& group, const std::stop_token& stop);
  void commit(rd_kafka_t* consumer, const std::string& group, const Offsets& offsets);

  rdkafka::Properties connection_;
  std::vector<Partition> partitions_;
  mutable std::mutex mutex_;
  Tally tally_;
  Offsets under_way_;
  std::vector<std::jthread> clients_;
};

}  // namespace tidemark::soak
