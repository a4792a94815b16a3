#include "soak/bounds.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace tidemark::soak {
namespace {

struct Bounds {
  double least = 0;
  double most = std::numeric_limits<double>::max();
};

// Of a topic's partitions: their sum, and the greatest.
std::pair<double, double> growth(const std::string& topic, Offsets& from, const Offsets& to) {
  std::pair<double, double> result;
  for (const auto& [partition, offset] : to) {
    if (partition.first != topic) continue;
    result = {result.first + offset - from[partition], std::max(result.second, offset - from[partition])};
  }
  return result;
}

// Growth is taken as even between two readings, so the records of the last cycle before an outage reach into
// the first window after it.
double greatest_rate(const std::string& topic, Offsets& from, const Offsets& to) {
  const double last_cycle = records_per_second * (topic == spread_topic ? spread_partitions : 1);
  return (growth(topic, from, to).first + last_cycle) / static_cast<double>(rate_window.count());
}

Bounds bounds_of(const test::Series& series, Evidence& evidence) {
  const std::string& name = series.name;
  test::Labels labels = series.labels;
  const std::string& topic = labels["topic"];
  const std::string& group = labels["consumergroup"];
  if (name.ends_with("catch_up_seconds") || name.ends_with("uncertainty_seconds"))
    return {.most = std::numeric_limits<double>::infinity()};
  if (name == "kafka_consumergroup_rewinds_total" || name == "kafka_consumergroup_lost_records")
    return {.most = 0};
  if (topic != spread_topic && !topic.starts_with("pinned-")) return {};

  Offsets& ceiling = evidence.now.ceiling;
  Offsets& committed = evidence.earlier.committed[group];
  const Partition partition{topic, labels.contains("partition") ? std::stoi(labels["partition"]) : 0};
  if (name == "kafka_topic_partition_current_offset")
    return {evidence.earlier.acknowledged[partition], ceiling[partition]};
  if (name == "kafka_consumergroup_current_offset") return {committed[partition], ceiling[partition]};
  if (name == "kafka_consumer_lag" || name == "kafka_consumergroup_lag")
    return {.most = ceiling[partition] - committed[partition]};
  if (name == "kafka_consumergroup_backlog_records") return {.most = growth(topic, committed, ceiling).first};
  if (name == "kafka_consumergroup_lag_seconds" || name == "kafka_consumergroup_stalled_seconds")
    return {.most = 1 + (growth(topic, committed, ceiling).second / records_per_second)};
  if (name == "kafka_topic_messages_in_per_sec")
    return {.most = greatest_rate(topic, evidence.before_window.acknowledged, ceiling)};
  if (name == "kafka_consumer_records_consumed_rate")
    return {.most = greatest_rate(topic, evidence.before_window.committed[group], ceiling)};
  return {};
}

}  // namespace

std::string find_flaw(const test::Series& series, Evidence& evidence) {
  const auto [least, most] = bounds_of(series, evidence);
  if (std::isnan(series.value) || series.value < 0) return "is negative or no number";
  if (series.value < least) return fmt::format("is stale: it was {} long ago", least);
  if (series.value > most) return fmt::format("is a spike: it cannot be above {}", most);
  return "";
}

}  // namespace tidemark::soak
