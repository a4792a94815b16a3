// The ledger's writing side. ledger_totals.cpp reads it out.
#include "clients/ledger.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tidemark::clients {
namespace {

using model::Duration;
using model::Instant;
using model::Measure;

// The plugin reads the clock microseconds after librdkafka does, unless its thread is held up in between.
// Every process has a "rdkafka#producer-1", so across applications only the closest match will do.
constexpr auto twin_tolerance = std::chrono::milliseconds(100);
constexpr auto strangers_tolerance = std::chrono::milliseconds(1);
constexpr auto longest_transit = std::chrono::seconds(2);
// All applications together may have that many times the counters of one.
constexpr std::size_t shares_of_counters = 4;
constexpr auto sweep_interval = std::chrono::seconds(1);

bool is_statistics(const Report& report) { return report.source == statistics_source; }

Duration created_apart(const Report& one, const Report& other) {
  return std::chrono::abs(one.handle->created - other.handle->created);
}

// A client's own clock says when a report was made, so reports that were held up cause no spike. When they
// arrive as evenly as they were made and still seem old, that clock has drifted or paused, and is corrected.
Instant time_made(Instant previous, Duration by_its_clock, Duration by_arrival, Instant now) {
  const Instant made_at = std::min(previous + by_its_clock, now);
  const bool is_even =
      std::chrono::abs(by_arrival - by_its_clock) < std::min<Duration>(by_its_clock / 2, longest_transit);
  return is_even ? std::max<Instant>(made_at, now - longest_transit) : made_at;
}

void apply_filters(Report& report, const LedgerRules& rules) {
  const bool keeps_group = report.group.empty() || rules.keep_group(report.group);
  std::erase_if(report.readings, [&](const Reading& reading) {
    const bool has_topic = reading.measure == Measure::sent || reading.measure == Measure::failed ||
                           reading.measure == Measure::consumed;
    return !keeps_group || (has_topic && !rules.keep_topic(reading.subject));
  });
  if (!keeps_group) report.latency.reset();
  std::erase_if(report.owned,
                [&](const PartitionLag& owned) { return !keeps_group || !rules.keep_topic(owned.topic); });
}

std::size_t name_bytes(const model::ClientName& client) {
  return client.cluster.size() + client.application.size() + client.client_id.size();
}

std::size_t weight_of(const model::CounterKey& key) {
  return weight(name_bytes(key.client) + key.group.size() + key.subject.size());
}

std::size_t weight_of(const Report& report) {
  return weight(name_bytes(report.client) + report.group.size() + report.instance.size() +
                (report.handle ? report.handle->name.size() : 0));
}

std::size_t weight_of_owned(const Report& report) {
  std::size_t sum = 0;
  for (const PartitionLag& owned : report.owned) sum += weight(report.group.size() + owned.topic.size());
  return sum;
}

}  // namespace

Ledger::InstanceKey Ledger::key_of(const Report& report) {
  return {report.source, report.client.application, report.instance};
}

Ledger::Outcome Ledger::add(std::vector<Report> reports, Instant now) {
  for (Report& report : reports) apply_filters(report, rules_);
  if (now - swept_at_ >= sweep_interval) expire(now);
  if (reports.empty()) return Outcome::accepted;
  const Limits limits{{rules_.max_instances, rules_.max_readings, shares_of_counters * rules_.max_counters},
                      rules_.max_counters};
  const bool fits = shares_.grant(reports.front().client.application,
                                  !std::ranges::all_of(reports, &Report::closed), demand_of(reports), limits);
  if (!fits) keep_what_is_held(reports);
  bool any_taken = false;
  for (const Report& report : reports) any_taken |= take(report, now);
  if (!fits) return Outcome::over_limit;
  return any_taken ? Outcome::accepted : Outcome::stale;
}

// A client's first error is a new counter, and must not cost it the counts that show the failures.
void Ledger::keep_what_is_held(std::vector<Report>& reports) const {
  std::erase_if(reports, [&](const Report& report) { return !instances_.contains(key_of(report)); });
  for (Report& report : reports) {
    const Instance& instance = instances_.at(key_of(report));
    std::erase_if(report.readings, [&](const Reading& reading) {
      return !instance.values.contains({reading.measure, reading.subject, reading.part});
    });
    if (weight_of_owned(report) > weight_of_owned(instance.latest)) report.owned.clear();
  }
}

Usage Ledger::demand_of(std::span<const Report> reports) const {
  Usage demand;
  std::set<model::CounterKey> new_counters;
  for (const Report& report : reports) {
    const auto found = instances_.find(key_of(report));
    const Instance* known = found != instances_.end() ? &found->second : nullptr;
    const std::size_t owned = weight_of_owned(report);
    demand.instances += known != nullptr ? 0 : weight_of(report);
    demand.readings += owned - (known != nullptr ? std::min(owned, weight_of_owned(known->latest)) : 0);
    const Report& identity = known != nullptr ? known->latest : report;
    model::CounterKey key{.client = identity.client, .group = identity.group};
    if (!rules_.by_cluster) key.client.cluster.clear();
    for (const Reading& reading : report.readings) {
      if (known != nullptr && known->values.contains({reading.measure, reading.subject, reading.part}))
        continue;
      demand.readings += weight(reading.subject.size() + reading.part.size());
      key.measure = reading.measure;
      key.subject = reading.subject;
      if (!series_.contains(key) && new_counters.insert(key).second) demand.counters += weight_of(key);
      if (demand.counters > rules_.max_counters) return demand;
    }
  }
  return demand;
}

bool Ledger::take(const Report& report, Instant now) {
  const auto known = instances_.find(key_of(report));
  const bool is_new = known == instances_.end();
  Instance& instance = is_new ? admit(report, now) : known->second;
  if (!is_new && (report.age < instance.latest.age || (instance.latest.closed && !report.closed)))
    return false;

  const Instant made_at =
      is_new ? now
             : time_made(instance.made_at, report.age - instance.latest.age, now - instance.heard_at, now);
  if (rules_.by_cluster && instance.latest.client.cluster.empty() && !report.client.cluster.empty()) {
    move_to_cluster(instance, report.client.cluster);
  }
  count(instance, report, made_at, is_new && instance.joined_late);
  instance.latest.age = report.age;
  instance.latest.closed = report.closed;
  instance.latest.queued = report.queued;
  instance.latest.owned = report.owned;
  instance.latest.latency = report.latency;
  instance.spacing = is_new ? Duration{} : made_at - instance.made_at;
  instance.made_at = made_at;
  instance.heard_at = now;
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
  if (report.handle) find_twin(key, instance);
  return instance;
}

// Forked workers have the same name and are created almost together, so the nearest pair wins.
void Ledger::find_twin(const InstanceKey& key, Instance& instance) {
  const Report& report = instance.latest;
  const bool is_new_statistics = is_statistics(report);
  const auto& [name, created] = *report.handle;
  handles_.emplace(std::tuple(is_new_statistics, name, created), key);

  Instance* nearest = nullptr;
  const auto last = handles_.upper_bound({!is_new_statistics, name, created + twin_tolerance});
  for (auto entry = handles_.lower_bound({!is_new_statistics, name, created - twin_tolerance}); entry != last;
       ++entry) {
    Instance& other = instances_.at(entry->second);
    const Duration apart = created_apart(report, other.latest);
    const Instance* rival = twin_of(other);
    if (other.latest.client.application != report.client.application && apart > strangers_tolerance) continue;
    if (rival != nullptr && created_apart(other.latest, rival->latest) <= apart) continue;
    if (nearest == nullptr || apart < created_apart(report, nearest->latest)) nearest = &other;
  }
  if (nearest == nullptr) return;

  if (twin_of(*nearest) != nullptr) instances_.at(*nearest->twin).twin.reset();
  nearest->twin = key;
  instance.twin = key_of(nearest->latest);
  if (is_new_statistics) return;
  for (const auto& [what, track] : std::exchange(nearest->tracks, {})) {
    if (!instance.joined_late) track.series->counted_ahead += track.contributed;
  }
}

// A client learns its cluster's id with its first connection, and takes its counts along.
void Ledger::move_to_cluster(Instance& instance, const std::string& cluster) {
  instance.latest.client.cluster = cluster;
  for (auto& [what, track] : instance.tracks) {
    track.series = series_for(instance, what.first, what.second);
    track.series->total += track.contributed;
  }
}

std::shared_ptr<Ledger::Series> Ledger::series_for(const Instance& instance, Measure measure,
                                                   const std::string& subject) {
  std::shared_ptr<Series>& series =
      series_[{measure, instance.latest.client, instance.latest.group, subject}];
  if (!series) series = std::make_shared<Series>(Series{.seen_since = instance.seen_since});
  series->seen_since = std::min(series->seen_since, instance.seen_since);
  return series;
}

void Ledger::count(Instance& instance, const Report& report, Instant made_at, bool is_baseline) {
  std::set<const double*> reported;
  std::map<std::pair<Measure, std::string>, double> growth;
  for (const Reading& reading : report.readings) {
    const auto [known, is_new] =
        instance.values.try_emplace({reading.measure, reading.subject, reading.part}, 0);
    // Statistics can repeat a key, for an old and a new object of one name.
    if (!reported.insert(&known->second).second) continue;
    if (is_new) instance.weight += weight(reading.subject.size() + reading.part.size());
    const double earlier = std::exchange(known->second, reading.value);
    const double before = earlier <= reading.value ? earlier : 0;
    growth[{reading.measure, reading.subject}] += is_baseline ? 0 : (reading.value - before) * reading.weight;
  }
  // What a report leaves out is remembered, in case it comes back. A partition that leaves the statistics
  // comes back from 0, but its topic stays on the books.
  if (is_statistics(report)) {
    for (auto& [key, value] : instance.values) value = reported.contains(&value) ? value : 0;
  }
  if (counted_by(instance) != &instance) return;

  for (const auto& [what, amount] : growth) {
    Track& track = instance.tracks[what];
    // It stood still through any reports that left it out.
    if (!track.series || track.window.newest() < instance.made_at)
      track.window.add(instance.made_at, 0, rules_.rate_window);
    if (!track.series) track.series = series_for(instance, what.first, what.second);
    const double repeated = std::min(amount, track.series->counted_ahead);
    track.series->counted_ahead -= repeated;
    track.series->total += amount - repeated;
    track.contributed += amount;
    track.window.add(made_at, amount, rules_.rate_window);
  }
}

void Ledger::expire(Instant now) {
  swept_at_ = now;
  // What a silent instance did within the rate window is still a part of its series' rate.
  const Duration lifetime = std::max(rules_.expiry, rules_.rate_window);
  const auto erased =
      std::erase_if(instances_, [&](const auto& entry) { return now - entry.second.heard_at > lifetime; });
  if (erased > 0)
    std::erase_if(handles_, [&](const auto& entry) { return !instances_.contains(entry.second); });
  std::erase_if(series_, [](const auto& entry) { return entry.second.use_count() == 1; });
  recount_shares();
}

void Ledger::recount_shares() {
  std::unordered_map<std::string, Usage> held;
  for (const auto& [key, instance] : instances_) {
    held[instance.latest.client.application] +=
        {weight_of(instance.latest), instance.weight + weight_of_owned(instance.latest)};
  }
  for (const auto& [key, series] : series_) held[key.client.application].counters += weight_of(key);
  shares_.recount(held);
}

const Ledger::Instance* Ledger::twin_of(const Instance& instance) const {
  const auto twin = instance.twin ? instances_.find(*instance.twin) : instances_.end();
  return twin == instances_.end() ? nullptr : &twin->second;
}

const Ledger::Instance* Ledger::counted_by(const Instance& instance) const {
  const Instance* twin = is_statistics(instance.latest) ? twin_of(instance) : nullptr;
  return twin != nullptr ? twin : &instance;
}

}  // namespace tidemark::clients
