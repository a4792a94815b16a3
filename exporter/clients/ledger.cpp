// The ledger's writing side. ledger_totals.cpp reads it out.
#include "clients/ledger.hpp"

#include <algorithm>

namespace tidemark::clients {
namespace {

using model::Duration;
using model::Instant;
using model::Measure;

// The plugin reads the clock microseconds after librdkafka does, unless its thread is held up in between.
constexpr auto twin_tolerance = std::chrono::milliseconds(100);
// Clocks drift, so a client's own is followed only this far from ours.
constexpr auto longest_transit = std::chrono::seconds(2);
constexpr auto sweep_interval = std::chrono::seconds(1);

bool is_statistics(const Report& report) { return report.source == statistics_source; }

// How far apart their clients were created, if they can be the same client.
std::optional<Duration> twin_distance(const Report& one, const Report& other) {
  if (!one.handle || !other.handle || is_statistics(one) == is_statistics(other) ||
      one.handle->name != other.handle->name) {
    return std::nullopt;
  }
  const auto distance = std::chrono::abs(one.handle->created - other.handle->created);
  return distance <= twin_tolerance ? std::optional<Duration>(distance) : std::nullopt;
}

}  // namespace

Ledger::InstanceKey Ledger::key_of(const Report& report) {
  return {report.source, report.client.application, report.instance};
}

Ledger::Outcome Ledger::add(std::span<const Report> reports, Instant now) {
  if (now - swept_at_ >= sweep_interval) expire(now);
  if (!fits(reports)) return Outcome::over_limit;
  bool any_taken = reports.empty();
  for (const Report& report : reports) any_taken |= take(report, now);
  return any_taken ? Outcome::accepted : Outcome::stale;
}

bool Ledger::fits(std::span<const Report> reports) const {
  std::size_t instances = instances_.size();
  std::size_t readings = readings_;
  for (const Report& report : reports) {
    const auto known = instances_.find(key_of(report));
    if (known == instances_.end()) {
      ++instances;
      readings += report.readings.size() + report.owned.size();
      continue;
    }
    const Instance& instance = known->second;
    readings += report.owned.size() - std::min(report.owned.size(), instance.latest.owned.size());
    for (const Reading& reading : report.readings) {
      if (!instance.values.contains({reading.measure, reading.subject, reading.part})) ++readings;
    }
  }
  return instances <= rules_.max_instances && readings <= rules_.max_readings;
}

bool Ledger::take(const Report& report, Instant now) {
  const auto known = instances_.find(key_of(report));
  const bool is_new = known == instances_.end();
  Instance& instance = is_new ? admit(report, now) : known->second;
  if (!is_new && (report.age < instance.latest.age || (instance.latest.closed && !report.closed)))
    return false;

  const Instant made_at = is_new ? now
                                 : std::clamp<Instant>(instance.made_at + (report.age - instance.latest.age),
                                                       now - longest_transit, now);
  readings_ -= instance.size();
  // A client learns its cluster's id with its first connection, and is counted afresh under it.
  const bool has_moved = !is_new && rules_.by_cluster && instance.latest.client.cluster.empty() &&
                         !report.client.cluster.empty();
  if (has_moved) {
    instance.latest.client.cluster = report.client.cluster;
    instance.tracks.clear();
    if (!instance.joined_late) instance.values.clear();
  }
  count(instance, report, made_at, is_new && instance.joined_late);
  instance.latest.age = report.age;
  instance.latest.closed = report.closed;
  instance.latest.queued = report.queued;
  instance.latest.owned = report.owned;
  instance.spacing = is_new ? Duration{} : made_at - instance.made_at;
  instance.made_at = made_at;
  instance.heard_at = now;
  readings_ += instance.size();
  return true;
}

Ledger::Instance& Ledger::admit(const Report& report, Instant now) {
  const InstanceKey key = key_of(report);
  Instance& instance = instances_[key];
  instance.latest = {report.client, report.source, report.type, report.group, report.instance};
  instance.latest.handle = report.handle;
  if (!rules_.by_cluster) instance.latest.client.cluster.clear();
  // An older client may have been counted and forgotten, by this process or the one before. Counting its
  // whole life again would be a spike.
  instance.joined_late = report.age > rules_.expiry;
  instance.seen_since = instance.made_at = instance.joined_late ? now : now - report.age;
  pair_twins(key, instance);
  return instance;
}

void Ledger::pair_twins(const InstanceKey& key, Instance& instance) {
  if (!instance.latest.handle) return;
  for (auto& [other_key, other] : instances_) {
    const auto distance = twin_distance(instance.latest, other.latest);
    if (!distance) continue;
    const bool is_new_statistics = is_statistics(instance.latest);
    Instance& statistics = is_new_statistics ? instance : other;
    const Instance& plugin = is_new_statistics ? other : instance;
    // Forked workers have the same name and are created almost together: the nearest is the twin.
    const Instance* current = twin_of(statistics);
    if (current != nullptr && twin_distance(statistics.latest, current->latest) <= distance) continue;
    statistics.twin = is_new_statistics ? other_key : key;
    for (const auto& [what, track] : statistics.tracks) {
      if (!plugin.joined_late) track.series->counted_ahead += track.contributed;
    }
    statistics.tracks.clear();
  }
}

Ledger::Track& Ledger::track_for(Instance& instance, Measure measure, const std::string& subject) {
  Track& track = instance.tracks[{measure, subject}];
  if (track.series) return track;
  std::shared_ptr<Series>& series =
      series_[{measure, instance.latest.client, instance.latest.group, subject}];
  if (!series) series = std::make_shared<Series>(Series{.seen_since = instance.seen_since});
  series->seen_since = std::min(series->seen_since, instance.seen_since);
  track.series = series;
  track.window.add(instance.made_at, 0, rules_.rate_window);
  return track;
}

void Ledger::count(Instance& instance, const Report& report, Instant made_at, bool is_baseline) {
  std::map<ReadingKey, double> values;
  std::map<std::pair<Measure, std::string>, double> growth;
  for (const Reading& reading : report.readings) {
    const ReadingKey key{reading.measure, reading.subject, reading.part};
    // Statistics can repeat a key, for an old and a new object of one name.
    if (!values.emplace(key, reading.value).second) continue;
    const auto known = instance.values.find(key);
    const double before =
        known != instance.values.end() && known->second <= reading.value ? known->second : 0;
    growth[{reading.measure, reading.subject}] += is_baseline ? 0 : (reading.value - before) * reading.weight;
  }
  // What a report leaves out is remembered, in case it comes back. A partition that leaves the statistics
  // comes back from 0, but its topic stays on the books.
  for (const auto& [key, value] : instance.values) values.emplace(key, is_statistics(report) ? 0 : value);
  instance.values = std::move(values);
  if (twin_of(instance) != nullptr) return;

  for (const auto& [what, amount] : growth) track_for(instance, what.first, what.second);
  for (auto& [what, track] : instance.tracks) {
    const double amount = growth[what];
    const double repeated = std::min(amount, track.series->counted_ahead);
    track.series->counted_ahead -= repeated;
    track.series->total += amount - repeated;
    track.contributed += amount;
    track.window.add(made_at, amount, rules_.rate_window);
  }
}

void Ledger::expire(Instant now) {
  swept_at_ = now;
  std::erase_if(instances_, [&](const auto& entry) {
    const bool is_silent = now - entry.second.heard_at > rules_.expiry;
    if (is_silent) readings_ -= entry.second.size();
    return is_silent;
  });
  std::erase_if(series_, [](const auto& entry) { return entry.second.use_count() == 1; });
}

const Ledger::Instance* Ledger::twin_of(const Instance& instance) const {
  const auto twin = instance.twin ? instances_.find(*instance.twin) : instances_.end();
  return twin == instances_.end() ? nullptr : &twin->second;
}

}  // namespace tidemark::clients
