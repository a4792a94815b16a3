#include "metrics/live_part.hpp"

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <set>

#include "metrics/declared.hpp"
#include "model/text.hpp"

namespace tidemark::metrics {
namespace {

using model::Measure;
using LabelValues = std::vector<std::string>;

// Gathers samples under the catalogue's definitions.
class Families {
 public:
  Families(const Selection& selection, const ConstantLabels& constants)
      : selection_(selection), constants_(constants) {}

  // Null for a family that is switched off. A value past the family's labels is for `source`.
  prometheus::ClientMetric* add(Family family, std::string_view cluster, const LabelValues& values) {
    if (!selection_.has(family)) return nullptr;
    const Definition& defined = definition(family);
    prometheus::ClientMetric& metric = samples_[family].emplace_back();
    if (!cluster.empty()) metric.label.push_back({std::string(cluster_label), model::to_text(cluster)});
    for (const auto& [name, value] : constants_) {
      if (!defined.has_label(name) && !defined.name.starts_with("process_"))
        metric.label.push_back({name, model::to_text(value)});
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      metric.label.push_back(
          {std::string(i < defined.labels.size() ? defined.labels[i] : "source"), model::to_text(values[i])});
    }
    return &metric;
  }

  template <class Number>
  void set(Family family, std::string_view cluster, const LabelValues& values, Number value) {
    if (auto* metric = add(family, cluster, values))
      metric->gauge.value = metric->counter.value = static_cast<double>(value);
  }

  template <class Number>
  void set(Family family, std::string_view cluster, const LabelValues& values, std::optional<Number> value) {
    if (value) set(family, cluster, values, *value);
  }

  std::vector<prometheus::MetricFamily> finish() && {
    using enum prometheus::MetricType;
    std::vector<prometheus::MetricFamily> families;
    for (auto& [family, samples] : samples_) {
      const Definition& defined = definition(family);
      const auto type =
          std::array{Gauge, Counter, Summary, Histogram}.at(static_cast<std::size_t>(defined.type));
      families.push_back({std::string(defined.name), std::string(defined.help), type, std::move(samples)});
    }
    return families;
  }

 private:
  const Selection& selection_;
  const ConstantLabels& constants_;
  std::map<Family, std::vector<prometheus::ClientMetric>> samples_;
};

class LivePart final : public prometheus::Collectable {
 public:
  LivePart(const LiveFacts& facts, const Selection& selection, const model::Policies& policies,
           const Style& style)
      : facts_(facts), selection_(selection), policies_(policies), style_(style) {}

  [[nodiscard]] std::vector<prometheus::MetricFamily> Collect() const override {
    Families out(selection_, style_.labels);
    for (const auto& [key, counter] : facts_.clients.counters) add_counter(out, key, counter);
    add_means(out);
    add_client_gauges(out);
    if (facts_.clusters.empty()) {
      add_groups_from_clients(out);
      add_declarations(out);
    }
    for (const model::Health& health : facts_.clusters) {
      add_health(out, health);
      if (health.probe) add_probe(out, health.cluster, *health.probe);
    }
    add_process(out);
    return std::move(out).finish();
  }

 private:
  [[nodiscard]] std::string cluster_of(const std::string& reported) const {
    return facts_.clients_cluster.value_or(reported);
  }

  // The time that a count of round trips took. Null for any other count.
  [[nodiscard]] const model::Counter* seconds_of(model::CounterKey key) const {
    if (key.measure != Measure::requests && key.measure != Measure::commits) return nullptr;
    key.measure = key.measure == Measure::requests ? Measure::request_seconds : Measure::commit_seconds;
    const auto found = facts_.clients.counters.find(key);
    return found != facts_.clients.counters.end() ? &found->second : nullptr;
  }

  void add_means(Families& out) const {
    auto recent = facts_.clients.own_means;
    for (const auto& [key, counter] : facts_.clients.counters) {
      const model::Counter* seconds = seconds_of(key);
      if (seconds == nullptr || counter.recent <= 0) continue;
      recent[key].count += counter.recent;
      recent[key].seconds += seconds->recent;
    }
    for (const auto& [key, trips] : recent) {
      const bool is_commit = key.measure == Measure::commits;
      LabelValues labels{key.client.application, key.client.client_id};
      if (is_commit) labels.push_back(key.group);
      out.set(is_commit ? Family::commit_latency_avg : Family::request_latency_avg,
              cluster_of(key.client.cluster), labels, 1000 * trips.seconds / trips.count);
    }
  }

  void add_counter(Families& out, const model::CounterKey& key, const model::Counter& counter) const {
    const std::string cluster = cluster_of(key.client.cluster);
    const auto labels = [&](const LabelValues& more) {
      LabelValues values{key.client.application, key.client.client_id};
      values.insert(values.end(), more.begin(), more.end());
      return values;
    };
    const auto add_round_trips = [&](Family summary, const LabelValues& values) {
      const model::Counter* seconds = seconds_of(key);
      if (auto* metric = seconds != nullptr ? out.add(summary, cluster, values) : nullptr)
        metric->summary = {static_cast<std::uint64_t>(std::min(counter.total, 1e19)), seconds->total};
    };

    switch (key.measure) {
      case Measure::sent:
        out.set(Family::records_sent, cluster, labels({key.subject}), counter.total);
        out.set(Family::record_send_rate, cluster, labels({key.subject}), counter.per_second);
        break;
      case Measure::failed:
        out.set(Family::records_failed, cluster, labels({key.subject}), counter.total);
        out.set(Family::record_error_rate, cluster, labels({key.subject}), counter.per_second);
        break;
      case Measure::consumed:
        out.set(Family::records_consumed, cluster, labels({key.group, key.subject}), counter.total);
        break;
      case Measure::errors:
        out.set(Family::producer_errors, cluster, labels({key.subject}), counter.total);
        break;
      case Measure::retried:
        out.set(Family::records_retried, cluster, labels({}), counter.total);
        break;
      case Measure::requests:
        add_round_trips(Family::request_duration, labels({}));
        break;
      case Measure::commits:
        add_round_trips(Family::commit_duration, labels({key.group}));
        break;
      case Measure::commits_failed:
        out.set(Family::commits_failed, cluster, labels({key.group}), counter.total);
        break;
      case Measure::request_seconds:
      case Measure::commit_seconds:
        break;
    }
  }

  void add_client_gauges(Families& out) const {
    for (const auto& [client, records] : facts_.clients.queued) {
      out.set(Family::queued_records, cluster_of(client.cluster), {client.application, client.client_id},
              records);
    }
    for (const auto& [key, count] : facts_.clients.instances) {
      const auto& [client, type, source] = key;
      out.set(Family::client_instances, cluster_of(client.cluster),
              {client.application, client.client_id, type, source}, count);
    }
    for (const auto& [result, count] : facts_.clients.reports)
      out.set(Family::client_reports, "", {std::string(result)}, count);
  }

  void add_groups_from_clients(Families& out) const {
    for (const auto& [key, rate] : facts_.clients.consumed_per_second) {
      out.set(Family::records_consumed_rate, cluster_of(key.cluster), {key.group, key.topic, "client"}, rate);
    }
    for (const auto& [where, records] : facts_.clients.lag) {
      const auto& [key, partition] = where;
      out.set(Family::consumer_lag, cluster_of(key.cluster),
              {key.group, key.topic, std::to_string(partition), "client"}, records);
    }
  }

  void add_declarations(Families& out) const {
    std::set<std::pair<std::string, std::string>> groups;
    for (const auto& [key, counter] : facts_.clients.counters) {
      if (!key.group.empty()) groups.emplace(cluster_of(key.client.cluster), key.group);
    }
    for (const auto& [cluster, group] : groups) {
      for (const Family family : declared_group_families) {
        const auto sample = declared_sample(family, policies_.of_group(group));
        prometheus::ClientMetric* metric = sample ? out.add(family, cluster, {group}) : nullptr;
        if (metric == nullptr) continue;
        metric->gauge.value = sample->value;
        for (const auto& [name, value] : sample->labels)
          metric->label.push_back({name, model::to_text(value)});
      }
    }
  }

  static void add_health(Families& out, const model::Health& health) {
    const std::string& cluster = health.cluster;
    out.set(Family::kafka_up, cluster, {}, health.up);
    if (health.shard.count > 1)
      out.set(Family::shard_info, cluster,
              {std::to_string(health.shard.index), std::to_string(health.shard.count)}, 1);
    if (health.interval) out.set(Family::collect_interval, cluster, {}, model::in_seconds(*health.interval));
    out.set(Family::visible_topics, cluster, {}, health.visible_topics);
    out.set(Family::visible_groups, cluster, {}, health.visible_groups);
    for (const auto& [broker, up] : health.brokers)
      out.set(Family::broker_up, cluster, {std::to_string(number(broker))}, up);
    for (const auto& [collector, state] : health.collectors) {
      const LabelValues labels{std::string(name(collector))};
      out.set(Family::collector_success, cluster, labels, state.success);
      if (state.duration)
        out.set(Family::collector_duration, cluster, labels, model::in_seconds(*state.duration));
      if (state.last_success) {
        out.set(Family::collector_last_success, cluster, labels,
                model::in_seconds(state.last_success->time_since_epoch()));
      }
    }
    out.set(Family::lag_look_ups, cluster, {}, health.look_ups);
    for (const auto& [api, count] : health.requests)
      out.set(Family::kafka_requests, cluster, {std::string(api)}, count);
    for (const auto& [key, count] : health.errors)
      out.set(Family::kafka_errors, cluster, {std::string(key.first), key.second}, count);
  }

  static void add_probe(Families& out, const std::string& cluster, const model::ProbeFacts& probe) {
    for (const auto& [id, counts] : probe.brokers) {
      const std::string broker = std::to_string(number(id));
      for (std::size_t i = 0; i < counts.records.size(); ++i)
        out.set(Family::probe_records, cluster, {broker, std::string(model::probe_result_names.at(i))},
                counts.records.at(i));
      prometheus::ClientMetric* metric = out.add(Family::probe_round_trip, cluster, {broker});
      if (metric == nullptr) continue;
      auto& histogram = metric->histogram;
      histogram.sample_sum = counts.round_trip_seconds;
      for (std::size_t i = 0; i < counts.round_trips.size(); ++i) {
        histogram.sample_count += counts.round_trips.at(i);
        histogram.bucket.push_back({histogram.sample_count, i < model::round_trip_bounds.size()
                                                                ? model::round_trip_bounds.at(i)
                                                                : std::numeric_limits<double>::infinity()});
      }
    }
  }

  void add_process(Families& out) const {
    out.set(Family::build_info, "", {facts_.version, facts_.librdkafka_version}, 1);
    out.set(Family::config_reload_successful, "", {}, facts_.config_loaded);
    for (const auto& [key, count] : facts_.refusals)
      out.set(Family::http_refusals, "", {key.first, std::string(key.second)}, count);
    out.set(Family::process_cpu, "", {}, facts_.process.cpu_seconds);
    out.set(Family::process_resident_memory, "", {}, facts_.process.resident_bytes);
    out.set(Family::process_virtual_memory, "", {}, facts_.process.virtual_bytes);
    out.set(Family::process_open_fds, "", {}, facts_.process.open_fds);
    out.set(Family::process_max_fds, "", {}, facts_.process.max_fds);
    out.set(Family::process_start_time, "", {}, facts_.process.start_time_seconds);
  }

  const LiveFacts& facts_;
  const Selection& selection_;
  const model::Policies& policies_;
  const Style& style_;
};

}  // namespace

std::string write_live(const LiveFacts& facts, const Selection& selection, const model::Policies& policies,
                       const Style& style) {
  return prometheus::TextSerializer().Serialize(LivePart(facts, selection, policies, style).Collect());
}

}  // namespace tidemark::metrics
