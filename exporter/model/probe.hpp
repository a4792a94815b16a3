// The probe's bookkeeping: which partition reaches which broker, and what became of each record.
#pragma once

#include <map>

#include "model/layout.hpp"
#include "model/totals.hpp"
#include "model/window.hpp"

namespace tidemark::model {

enum class ProbeResult : std::uint8_t { delivered, failed, lost, duplicate };
inline constexpr auto probe_result_names =
    std::to_array<std::string_view>({"delivered", "failed", "lost", "duplicate"});

// In seconds.
inline constexpr std::array round_trip_bounds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                              0.25,  0.5,    1.0,   2.5,  5.0,   10.0};

struct ProbeCounts {
  // By ProbeResult.
  std::array<std::uint64_t, probe_result_names.size()> records{};
  // Each is for the round trips above the bound before. The last has no upper bound.
  std::array<std::uint64_t, round_trip_bounds.size() + 1> round_trips{};
  double round_trip_seconds = 0;
};

struct ProbeFacts {
  std::map<BrokerId, ProbeCounts> brokers;
  // Of the probe's producer and consumer. Their cluster is left empty.
  Totals clients;
};

// Replicas by new partition, the preferred leader first.
using Placement = std::vector<std::vector<BrokerId>>;

// A partition for each broker that is the preferred leader of none. Empty if there are fewer brokers than
// `replicas`.
Placement place_partitions(std::span<const Broker> brokers, std::span<const Partition> existing,
                           std::size_t replicas);

// For each broker that leads a partition, the number of one.
std::map<BrokerId, std::int32_t> choose_partitions(std::span<const Partition> partitions);

// Tells a broker that leads no partition for a reason that passes, such as a restart or being drained for
// removal, from one that is left out.
class ProbeCoverage {
 public:
  void observe(const Layout& layout, Instant now);
  // Whether it has yet to lead or be preferred for a partition, or has led none for a quarter of an hour.
  [[nodiscard]] bool is_left_out(BrokerId broker, Instant now) const;

 private:
  std::map<BrokerId, Instant> covered_at_;
};

// Gives each record one of the first three results, whichever is known first.
class ProbeTracker {
 public:
  using Serial = std::uint64_t;

  // A record whose round trip would include setting up a connection is not `timed`.
  Serial send(BrokerId broker, Instant now, bool timed);
  void acknowledge(Serial serial, Instant now);
  void fail(Serial serial);
  // Reading the same offset twice is no duplicate.
  void read(Serial serial, Offset offset, Instant now);
  // What was acknowledged `timeout` ago and has not come back is lost.
  void expire(Duration timeout, Instant now);
  // No result, where it would tell of the probe and not of a broker.
  void abandon(Serial serial) { records_.erase(serial); }
  void abandon() { records_.clear(); }
  void abandon_acknowledged();
  // Starts or keeps the counts of these brokers, and drops the others'.
  void set_brokers(std::span<const Broker> brokers);

  [[nodiscard]] const std::map<BrokerId, ProbeCounts>& counts() const { return counts_; }

 private:
  struct Record {
    BrokerId broker{};
    Instant sent_at;
    bool timed = false;
    bool has_result = false;
    std::optional<Instant> acknowledged_at;
    std::optional<Offset> read_at;
  };

  // Null if the record has a result already, or its broker has left.
  ProbeCounts* settle(Record& record, ProbeResult result);

  Serial next_serial_ = 1;
  std::map<Serial, Record> records_;
  std::map<BrokerId, ProbeCounts> counts_;
};

// The client counters of a program that runs inside the exporter, with their rates.
class OwnCounters {
 public:
  void add(const CounterKey& key, double amount) { counters_[key].unsampled += amount; }
  std::map<CounterKey, Counter> sample(Duration rate_window, Instant now);

 private:
  struct Course {
    double total = 0;
    double unsampled = 0;
    Window window;
  };
  std::map<CounterKey, Course> counters_;
  std::optional<Instant> sampled_at_;
};

}  // namespace tidemark::model
