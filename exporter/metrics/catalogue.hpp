// The one place that defines a family's name, type, labels and help.
#pragma once

#include <algorithm>
#include <bitset>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "model/needs.hpp"

namespace tidemark::metrics {

enum class Family : std::uint8_t {
  // The nine documented names.
  record_send_rate,
  record_error_rate,
  request_latency_avg,
  records_consumed_rate,
  consumer_lag,
  commit_latency_avg,
  topic_partitions,
  topic_size,
  messages_in_rate,
  // Their companions.
  records_sent,
  records_failed,
  producer_errors,
  records_retried,
  queued_records,
  request_duration,
  records_consumed,
  commit_duration,
  commits_failed,
  backlog,
  client_instances,
  topic_disk,
  retention_seconds,
  retention_bytes,
  min_insync_replicas,
  compacted,
  // Time lag and group health.
  lag_seconds,
  lag_uncertainty,
  partition_lag_seconds,
  lag_floor,
  catch_up,
  stalled,
  retention_margin,
  lost_records,
  unknown_partitions,
  ambiguous_partitions,
  unassigned_partitions,
  group_info,
  idle_members,
  rebalances,
  rewinds,
  partition_owner,
  share_lag,
  share_backlog,
  share_members,
  open_transaction_records,
  offline_partitions,
  under_replicated_partitions,
  under_min_isr_partitions,
  // What the configuration declares.
  lag_limit,
  lag_limit_seconds,
  group_declared_info,
  expected_rate,
  topic_drift,
  acl_drift,
  group_missing,
  // The probe.
  probe_round_trip,
  probe_records,
  // kafka_exporter's.
  brokers,
  broker_info,
  partition_current_offset,
  partition_oldest_offset,
  partition_leader,
  partition_replicas,
  partition_in_sync_replicas,
  partition_leader_is_preferred,
  partition_under_replicated,
  group_members,
  group_offset,
  group_offset_sum,
  group_lag,
  group_lag_sum,
  // The exporter's own.
  build_info,
  kafka_up,
  broker_up,
  shard_info,
  collect_interval,
  visible_topics,
  visible_groups,
  collector_success,
  collector_duration,
  collector_last_success,
  kafka_requests,
  kafka_errors,
  lag_look_ups,
  client_reports,
  http_refusals,
  series_dropped,
  config_reload_successful,
  process_cpu,
  process_resident_memory,
  process_virtual_memory,
  process_open_fds,
  process_max_fds,
  process_start_time,
  count,
};

enum class Type : std::uint8_t { gauge, counter, summary, histogram };

struct Definition {
  Family family{};
  std::string_view name;
  Type type{};
  // Without `kafka_cluster`, which comes first on every series that is about a cluster.
  std::vector<std::string_view> labels;
  std::string_view help;
  model::Needs needs;
  bool is_on_by_default = true;

  [[nodiscard]] bool has_label(std::string_view label) const {
    return std::ranges::find(labels, label) != labels.end();
  }
};

inline constexpr std::string_view cluster_label = "kafka_cluster";

// In the order of Family.
std::span<const Definition> catalogue();
const Definition& definition(Family family);
std::string_view name(Type type);

// The families that are switched on.
class Selection {
 public:
  // All of them.
  Selection() { enabled_.set(); }
  explicit Selection(const std::function<bool(const Definition&)>& keep);

  [[nodiscard]] bool has(Family family) const { return enabled_[static_cast<std::size_t>(family)]; }
  [[nodiscard]] model::Needs needs() const;

 private:
  std::bitset<static_cast<std::size_t>(Family::count)> enabled_;
};

}  // namespace tidemark::metrics
