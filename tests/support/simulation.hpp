// A cluster of one topic on a simulated clock, which drives `advance` and answers its look-ups as Kafka does.
#pragma once

#include <map>
#include <set>

#include "model/history.hpp"

namespace tidemark::test {

using model::Millis;
using model::Offset;

class SimulatedLog {
 public:
  // Arrivals must not fall. They may lie ahead, and the record then appears when its time comes.
  void append(Millis stamp, Millis arrival) { records_.push_back({stamp, arrival}); }
  void append(Millis time) { append(time, time); }
  void compact_away(Offset offset) { at(offset).is_compacted = true; }

  [[nodiscard]] Offset end_at(Millis time) const;
  [[nodiscard]] Millis arrival(Offset offset) const {
    return records_.at(static_cast<std::size_t>(offset)).arrival;
  }
  // Up to the first record that is left at or after the offset.
  [[nodiscard]] Millis running_maximum(Offset offset) const;

  model::Finding answer(const model::Probe& probe, Millis now);

  Offset start = 0;
  // Where the first segment ends. A look-up that matches only its deleted records finds nothing.
  Offset first_segment_end = 0;
  Offset local_start = 0;
  int remote_reads = 0;

 private:
  struct Record {
    Millis stamp;
    Millis arrival;
    bool is_compacted = false;
  };
  Record& at(Offset offset) { return records_.at(static_cast<std::size_t>(offset)); }
  // The running maximum, with deleted records, which makes a look-up a binary search.
  const std::vector<Millis>& maxima();

  std::vector<Record> records_;
  std::vector<Millis> maxima_;
};

class Simulation {
 public:
  static constexpr Millis epoch = 1'800'000'000'000;

  explicit Simulation(std::size_t partitions = 1);

  // Runs a cycle after that long.
  const model::Snapshot& cycle(Millis pause = 5000);
  [[nodiscard]] const model::Subscription& subscription(const std::string& group = "billing") const;
  [[nodiscard]] model::TimeLag time_lag(const std::string& group = "billing") const;
  void declare(const std::string& group, std::optional<model::Duration> max_lag_time = std::nullopt);

  Millis now = epoch;
  // Added to the exporter's wall clock.
  Millis clock_step = 0;
  std::vector<SimulatedLog> logs;
  // By group and partition.
  std::map<std::string, std::map<model::Index, Offset>> commits;
  std::set<model::Index> leaderless;
  // Groups whose commits cannot be read.
  std::set<std::string> unanswered;
  std::optional<model::TopicSettings> settings = model::TopicSettings{.tiered = false};
  bool may_have_transactions = false;
  model::LookUpService brokers;
  model::Rules rules;
  model::History history;
  model::Snapshot snapshot;
  // The last cycle's.
  std::vector<std::vector<model::LookUp>> rounds;

 private:
  [[nodiscard]] model::Observation observe() const;

  std::map<std::string, model::GroupPolicy, std::less<>> policies_;
};

}  // namespace tidemark::test
