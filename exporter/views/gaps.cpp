#include "views/gaps.hpp"

#include <algorithm>

#include "model/lag.hpp"

namespace tidemark::views {
namespace {

using model::Measure;
using model::Snapshot;

enum class Supplier : std::uint8_t { cluster, clients };

struct Documented {
  std::string_view family;
  Supplier supplier;
  bool has_series;
  // Once its supplier is there.
  std::string_view remedy;
};

bool has_rate(const model::Totals& totals, Measure measure) {
  return std::ranges::any_of(totals.counters, [&](const auto& entry) {
    return entry.first.measure == measure && entry.second.per_second;
  });
}

bool has_mean(const model::Totals& totals, Measure measure) {
  return std::ranges::any_of(
             totals.counters,
             [&](const auto& entry) { return entry.first.measure == measure && entry.second.recent > 0; }) ||
         std::ranges::any_of(totals.own_means,
                             [&](const auto& entry) { return entry.first.measure == measure; });
}

bool has_lag(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.commits, [&](const model::Commit& commit) {
    return model::lag(commit.offset, snapshot.layout.partitions[commit.partition]).has_value();
  });
}

bool has_consumed_rate(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.subscriptions, [](const model::Subscription& one) {
    return one.consumed_per_second.has_value();
  });
}

std::vector<Documented> documented(const Status& status) {
  using enum Supplier;
  const auto any_cluster = [&](const std::function<bool(const Snapshot&)>& holds) {
    return std::ranges::any_of(status.snapshots, [&](const auto& snapshot) { return holds(*snapshot); });
  };
  const auto any_topic = [&](bool (*holds)(const model::TopicFacts&)) {
    return any_cluster([&](const Snapshot& snapshot) {
      for (std::size_t i = 0; i < snapshot.topics.size(); ++i) {
        if (snapshot.layout.topics[i].interest == model::Interest::own && holds(snapshot.topics[i]))
          return true;
      }
      return false;
    });
  };
  const model::Totals& totals = status.clients;
  constexpr std::string_view needs_commit =
      "It needs a group that has committed an offset, passes the filters, and may be described by the "
      "exporter's user.";
  return {
      {"kafka_consumer_lag", cluster, any_cluster(has_lag) || !totals.lag.empty(), needs_commit},
      {"kafka_consumer_records_consumed_rate", cluster,
       any_cluster(has_consumed_rate) || !totals.consumed_per_second.empty(), needs_commit},
      {"kafka_topic_partitions", cluster, any_topic([](const model::TopicFacts&) { return true; }),
       "It needs a topic that passes the filters and may be described by the exporter's user."},
      {"kafka_topic_messages_in_per_sec", cluster,
       any_topic([](const model::TopicFacts& one) { return one.messages_per_second.has_value(); }),
       "It needs two cycles in which every leader of a topic answers."},
      {"kafka_topic_size_bytes", cluster,
       any_topic([](const model::TopicFacts& one) { return one.size.leader_bytes.has_value(); }),
       "It needs a topic, Describe on the cluster, and brokers that answer DescribeLogDirs."},
      {"kafka_producer_record_send_rate", clients, has_rate(totals, Measure::sent),
       "It needs a producer that reports, or the probe."},
      {"kafka_producer_record_error_rate", clients, has_rate(totals, Measure::failed),
       "It needs a producer that reports, or the probe. librdkafka's statistics alone count no failures."},
      {"kafka_producer_request_latency_avg", clients, has_mean(totals, Measure::requests),
       "It needs a producer that reports and has lately had a record acknowledged, or the probe."},
      {"kafka_consumer_commit_latency_avg", clients, has_mean(totals, Measure::commits),
       "It needs a consumer that reports and has lately committed. Neither librdkafka's statistics nor the "
       "probe time commits."},
  };
}

std::string remedy_for(const Documented& metric, const Status& status) {
  if (status.families_off.contains(metric.family))
    return "It is switched off, by --metrics.include, --metrics.exclude or --no-metrics.per-partition.";
  if (metric.supplier == Supplier::cluster && status.clusters.empty())
    return "It comes from Kafka: set --kafka.server.";
  if (metric.supplier == Supplier::cluster && status.snapshots.empty())
    return "It comes from Kafka, which does not answer.";
  std::string remedy(metric.remedy);
  if (metric.supplier == Supplier::clients && !status.takes_reports)
    remedy += " Reports need --clients.listen-address=127.0.0.1:9309.";
  return remedy;
}

}  // namespace

std::vector<Gap> find_gaps(const Status& status) {
  std::vector<Gap> gaps;
  for (const Documented& metric : documented(status)) {
    if (!metric.has_series || status.families_off.contains(metric.family))
      gaps.push_back({metric.family, remedy_for(metric, status)});
  }
  return gaps;
}

}  // namespace tidemark::views
