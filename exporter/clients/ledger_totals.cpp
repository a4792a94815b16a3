// The ledger's reading side.
#include <algorithm>
#include <set>

#include "clients/ledger.hpp"

namespace tidemark::clients {
namespace {

using model::CounterKey;
using model::Instant;
using model::Measure;

// The next report is not overdue before this, however close together the last two were.
constexpr model::Duration usual_spacing = std::chrono::seconds(5);
// A rate over less time than this is noise.
constexpr model::Duration shortest_span = std::chrono::milliseconds(500);

void add_consumed_rates(model::Totals& totals) {
  std::set<model::GroupTopic> unknown;
  for (const auto& [key, counter] : totals.counters) {
    if (key.measure != Measure::consumed || key.group.empty()) continue;
    const model::GroupTopic subscription{key.client.cluster, key.group, key.subject};
    totals.consumed_per_second[subscription] += counter.per_second.value_or(0);
    if (!counter.per_second) unknown.insert(subscription);
  }
  for (const model::GroupTopic& subscription : unknown) totals.consumed_per_second.erase(subscription);
}

}  // namespace

model::Totals Ledger::totals(Instant now) {
  expire(now);
  model::Totals totals;
  add_counters(totals, now);
  add_consumed_rates(totals);
  add_own_means(totals, now);
  add_gauges(totals, now);
  return totals;
}

void Ledger::add_counters(model::Totals& totals, Instant now) const {
  std::set<CounterKey> without_rate;
  std::set<CounterKey> incomplete;
  std::set<CounterKey> heard_of;
  for (const auto& [instance_key, instance] : instances_) {
    const Report& latest = instance.latest;
    // An instance's window ends with its last report, until the next is overdue. Then its silence counts as
    // 0.
    const Instant end =
        latest.closed ? now : std::max(instance.made_at, now - std::max(instance.spacing, usual_spacing));
    for (const auto& [what, track] : instance.tracks) {
      const CounterKey key{what.first, latest.client, latest.group, what.second};
      // A new client had done nothing before it began, so one that replaces another causes no spike. One that
      // has finished is spread over all the time that we have watched, or a short job would look like a
      // flood.
      Instant seen_since = instance.joined_late ? instance.seen_since : track.series->seen_since;
      if (latest.closed && !instance.joined_late) seen_since = std::min(seen_since, started_at_);
      const Instant from = std::max(end - rules_.rate_window, seen_since);
      const double recent = track.window.growth_since(from);

      model::Counter& counter = totals.counters[key];
      counter.total = track.series->total;
      counter.recent += recent;
      if (end - from >= std::min(shortest_span, rules_.rate_window)) {
        counter.per_second = counter.per_second.value_or(0) + recent / model::in_seconds(end - from);
      } else {
        without_rate.insert(key);
      }
      if (is_silent(instance, now)) continue;
      heard_of.insert(key);
      if (key.measure == Measure::sent && !latest.closed &&
          !instance.tracks.contains({Measure::failed, key.subject})) {
        incomplete.insert({Measure::failed, key.client, key.group, key.subject});
      }
    }
  }
  for (const CounterKey& key : without_rate) totals.counters[key].per_second.reset();
  // One instance that cannot count failures leaves the sum unknown.
  for (const CounterKey& key : incomplete) totals.counters.erase(key);
  std::erase_if(totals.counters, [&](const auto& entry) { return !heard_of.contains(entry.first); });
}

void Ledger::add_own_means(model::Totals& totals, Instant now) const {
  for (const auto& [key, instance] : instances_) {
    const Report& latest = instance.latest;
    const model::Duration lifetime =
        latest.closed ? rules_.rate_window : std::max(rules_.rate_window, 2 * usual_spacing);
    if (!latest.latency || is_silent(instance, now) || now - instance.heard_at > lifetime) continue;
    const Measure measure = latest.type == "producer" ? Measure::requests : Measure::commits;
    // A mean stands for one round trip at least.
    const double count = std::max(latest.latency->per_second * model::in_seconds(rules_.rate_window), 1.0);
    model::RoundTrips& trips = totals.own_means[{measure, latest.client, latest.group}];
    trips.count += count;
    trips.seconds += count * latest.latency->seconds;
  }
}

void Ledger::add_gauges(model::Totals& totals, Instant now) const {
  std::vector<const Instance*> by_age;
  by_age.reserve(instances_.size());
  for (const auto& [key, instance] : instances_) by_age.push_back(&instance);
  std::ranges::sort(by_age, {}, &Instance::made_at);

  for (const Instance* instance : by_age) {
    const Report& identity = counted_by(*instance)->latest;
    if (identity.closed || is_silent(*instance, now)) continue;
    if (counted_by(*instance) == instance) {
      ++totals.instances[{identity.client, identity.type, identity.source}];
      if (identity.queued) totals.queued[identity.client] += *identity.queued;
    }
    if (identity.group.empty()) continue;
    // The newest claim wins, since a consumer that was killed never says that it let go.
    for (const PartitionLag& owned : instance->latest.owned) {
      const std::pair<model::GroupTopic, std::int32_t> key{
          {identity.client.cluster, identity.group, owned.topic}, owned.partition};
      if (owned.records) {
        totals.lag[key] = *owned.records;
      } else {
        totals.lag.erase(key);
      }
    }
  }
}

}  // namespace tidemark::clients
