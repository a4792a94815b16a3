#include "model/probe.hpp"

#include <algorithm>
#include <utility>

namespace tidemark::model {
namespace {

// By then the producer has given up or a record has been called lost, and a duplicate has had its time.
constexpr int timeouts_until_forgotten = 4;

}  // namespace

Placement place_partitions(std::span<const Broker> brokers, std::span<const Partition> existing,
                           std::size_t replicas) {
  Placement placement;
  if (replicas > brokers.size()) return placement;
  for (std::size_t first = 0; first < brokers.size(); ++first) {
    if (std::ranges::count(existing, brokers[first].id, &Partition::first_replica) > 0) continue;
    std::vector<BrokerId>& holders = placement.emplace_back(replicas);
    for (std::size_t i = 0; i < replicas; ++i) holders[i] = brokers[(first + i) % brokers.size()].id;
  }
  return placement;
}

std::map<BrokerId, std::int32_t> choose_partitions(std::span<const Partition> partitions) {
  std::map<BrokerId, std::int32_t> chosen;
  std::int32_t number = 0;
  for (const Partition& partition : partitions) {
    // A partition that a broker has taken over will go back.
    if (partition.leader && (partition.leader_is_preferred() || !chosen.contains(*partition.leader)))
      chosen[*partition.leader] = number;
    ++number;
  }
  return chosen;
}

void ProbeCoverage::observe(const Layout& layout, Instant now) {
  auto earlier = std::exchange(covered_at_, {});
  for (const Broker& broker : layout.brokers) covered_at_.insert(earlier.extract(broker.id));
  for (const Partition& partition : layout.partitions) {
    covered_at_.try_emplace(partition.first_replica, now);
    if (partition.leader) covered_at_[*partition.leader] = now;
  }
}

bool ProbeCoverage::is_left_out(BrokerId broker, Instant now) const {
  const auto found = covered_at_.find(broker);
  return found == covered_at_.end() || now - found->second >= std::chrono::minutes(15);
}

ProbeTracker::Serial ProbeTracker::send(BrokerId broker, Instant now, bool timed) {
  records_[next_serial_] = {broker, now, timed};
  return next_serial_++;
}

void ProbeTracker::acknowledge(Serial serial, Instant now) {
  if (const auto found = records_.find(serial); found != records_.end()) found->second.acknowledged_at = now;
}

void ProbeTracker::fail(Serial serial) {
  if (const auto found = records_.find(serial); found != records_.end())
    settle(found->second, ProbeResult::failed);
}

void ProbeTracker::read(Serial serial, Offset offset, Instant now) {
  const auto found = records_.find(serial);
  if (found == records_.end()) return;
  Record& record = found->second;
  if (record.read_at) {
    const auto counts = counts_.find(record.broker);
    if (offset > *record.read_at && counts != counts_.end())
      ++counts->second.records[static_cast<std::size_t>(ProbeResult::duplicate)];
  } else if (ProbeCounts* counts = settle(record, ProbeResult::delivered);
             counts != nullptr && record.timed) {
    const double seconds = in_seconds(now - record.sent_at);
    const auto bucket = std::ranges::lower_bound(round_trip_bounds, seconds) - round_trip_bounds.begin();
    ++counts->round_trips.at(static_cast<std::size_t>(bucket));
    counts->round_trip_seconds += seconds;
  }
  record.read_at = std::max(record.read_at.value_or(offset), offset);
}

void ProbeTracker::expire(Duration timeout, Instant now) {
  for (auto& [serial, record] : records_) {
    if (record.acknowledged_at && now - *record.acknowledged_at > timeout) settle(record, ProbeResult::lost);
  }
  std::erase_if(records_, [&](const auto& entry) {
    return entry.second.has_result && now - entry.second.sent_at > timeouts_until_forgotten * timeout;
  });
}

void ProbeTracker::abandon_acknowledged() {
  std::erase_if(records_, [](const auto& entry) { return entry.second.acknowledged_at.has_value(); });
}

void ProbeTracker::set_brokers(std::span<const Broker> brokers) {
  auto earlier = std::exchange(counts_, {});
  for (const Broker& broker : brokers) counts_[broker.id] = earlier[broker.id];
}

ProbeCounts* ProbeTracker::settle(Record& record, ProbeResult result) {
  const auto counts = counts_.find(record.broker);
  if (std::exchange(record.has_result, true) || counts == counts_.end()) return nullptr;
  ++counts->second.records.at(static_cast<std::size_t>(result));
  return &counts->second;
}

std::map<CounterKey, Counter> OwnCounters::sample(Duration rate_window, Instant now) {
  std::map<CounterKey, Counter> counters;
  for (auto& [key, course] : counters_) {
    if (course.window.empty()) course.window.add(sampled_at_.value_or(now), 0, rate_window);
    course.window.add(now, course.unsampled, rate_window);
    course.total += std::exchange(course.unsampled, 0);
    counters[key] = {course.total, course.window.growth_since(now - rate_window),
                     course.window.rate(rate_window)};
  }
  sampled_at_ = now;
  return counters;
}

}  // namespace tidemark::model
