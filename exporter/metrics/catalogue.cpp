#include "metrics/catalogue.hpp"

#include <array>

namespace tidemark::metrics {
namespace {

using Labels = std::vector<std::string_view>;

Labels client(const Labels& more = {}) {
  Labels labels{"application", "client_id"};
  labels.insert(labels.end(), more.begin(), more.end());
  return labels;
}

std::vector<Definition> define_families() {
  using enum Family;
  using enum Type;
  const Labels topic{"topic"};
  const Labels partition{"topic", "partition"};
  const Labels subscription{"consumergroup", "topic"};
  const Labels group_partition{"consumergroup", "topic", "partition"};
  const Labels collector{"collector"};
  using model::Need;
  using model::Needs;
  const Labels group{"consumergroup"};
  constexpr Needs ends{Need::high_watermarks};
  constexpr Needs groups{Need::groups};
  constexpr Needs members = groups | Need::members;
  constexpr Needs commits = groups | Need::commits;
  constexpr Needs commits_and_ends = commits | ends;
  constexpr Needs lag = commits_and_ends | Need::log_starts;
  constexpr Needs lag_past_markers = lag | Need::markers;
  constexpr Needs time_lag = lag_past_markers | Need::time_lag;
  constexpr Needs sizes{Need::sizes};
  constexpr Needs settings{Need::settings};
  constexpr bool off = false;

  // clang-format off
  return {
      {record_send_rate, "kafka_producer_record_send_rate", gauge, client({"topic"}),
       "Records delivered per second."},
      {record_error_rate, "kafka_producer_record_error_rate", gauge, client({"topic"}),
       "Records that finally failed, per second."},
      {request_latency_avg, "kafka_producer_request_latency_avg", gauge, client(),
       "Mean round trip of a Produce request, in milliseconds."},
      {records_consumed_rate, "kafka_consumer_records_consumed_rate", gauge, subscription,
       "Growth of the committed offsets, in records per second.", commits_and_ends},
      {consumer_lag, "kafka_consumer_lag", gauge, group_partition,
       "Records left to read: the high watermark minus the later of the commit and the log start.", lag},
      {commit_latency_avg, "kafka_consumer_commit_latency_avg", gauge, client({"consumergroup"}),
       "Mean round trip of an OffsetCommit request, in milliseconds."},
      {topic_partitions, "kafka_topic_partitions", gauge, topic,
       "Number of partitions."},
      {topic_size, "kafka_topic_size_bytes", gauge, topic,
       "Bytes of one copy of the topic: its leaders' logs.", sizes},
      {messages_in_rate, "kafka_topic_messages_in_per_sec", gauge, topic,
       "Growth of the end offsets, in records per second.", ends},

      {records_sent, "kafka_producer_records_sent_total", counter, client({"topic"}),
       "Records delivered."},
      {records_failed, "kafka_producer_records_failed_total", counter, client({"topic"}),
       "Records that finally failed."},
      {producer_errors, "kafka_producer_errors_total", counter, client({"error"}),
       "Records that finally failed, by cause."},
      {records_retried, "kafka_producer_records_retried_total", counter, client(),
       "Records that were sent again."},
      {queued_records, "kafka_producer_queued_records", gauge, client(),
       "Records that await a result."},
      {request_duration, "kafka_producer_request_duration_seconds", summary, client(),
       "Round trips of Produce requests, in seconds."},
      {records_consumed, "kafka_consumer_records_consumed_total", counter, client({"consumergroup", "topic"}),
       "Records handed to the application."},
      {commit_duration, "kafka_consumer_commit_duration_seconds", summary, client({"consumergroup"}),
       "Round trips of OffsetCommit requests, in seconds."},
      {commits_failed, "kafka_consumer_commits_failed_total", counter, client({"consumergroup"}),
       "Commits that failed."},
      {backlog, "kafka_consumergroup_backlog_records", gauge, subscription,
       "Records left to read: the sum of kafka_consumer_lag.", lag},
      {client_instances, "kafka_client_instances", gauge, client({"type", "source"}),
       "Number of client instances that are reporting."},
      {topic_disk, "kafka_topic_disk_bytes", gauge, topic,
       "Bytes of all replicas whose brokers answered.", sizes},
      {retention_seconds, "kafka_topic_retention_seconds", gauge, topic,
       "The setting retention.ms, in seconds.", settings},
      {retention_bytes, "kafka_topic_retention_bytes", gauge, topic,
       "The setting retention.bytes, in bytes per partition.", settings},
      {min_insync_replicas, "kafka_topic_min_insync_replicas", gauge, topic,
       "The setting min.insync.replicas, a number of replicas.", settings},
      {compacted, "kafka_topic_compacted", gauge, topic,
       "1 if cleanup.policy includes compact, else 0.", settings},

      {lag_seconds, "kafka_consumergroup_lag_seconds", gauge, subscription,
       "How long the oldest uncommitted record has waited at least, in seconds.", time_lag},
      {lag_uncertainty, "kafka_consumergroup_lag_uncertainty_seconds", gauge, subscription,
       "How much longer than kafka_consumergroup_lag_seconds it may have waited, in seconds.", time_lag},
      {partition_lag_seconds, "kafka_consumer_lag_seconds", gauge, group_partition,
       "How long the partition's oldest uncommitted record has waited at least, in seconds.",
       time_lag | Need::time_lag_of_each_partition, off},
      {lag_floor, "kafka_consumergroup_lag_floor_seconds", gauge, subscription,
       "The delay without the commit sawtooth: the greatest of the partitions' lowest recent time lags, in seconds.",
       time_lag | Need::time_lag_floors},
      {catch_up, "kafka_consumergroup_catch_up_seconds", gauge, subscription,
       "Time to drain the backlog at the present rates, in seconds; +Inf when the group is not gaining.", lag_past_markers},
      {stalled, "kafka_consumergroup_stalled_seconds", gauge, subscription,
       "The longest that a partition has had a backlog and an unmoved commit, in seconds.", lag_past_markers},
      {retention_margin, "kafka_consumergroup_retention_margin_seconds", gauge, subscription,
       "Time until retention.ms may delete an unread record, in seconds.", time_lag | settings},
      {lost_records, "kafka_consumergroup_lost_records", gauge, subscription,
       "Offsets that were deleted unread: those between a commit and a later log start.", commits | Need::log_starts},
      {unknown_partitions, "kafka_consumergroup_unknown_partitions", gauge, subscription,
       "Number of partitions without a usable commit or end offset.", lag},
      {ambiguous_partitions, "kafka_consumergroup_ambiguous_partitions", gauge, subscription,
       "Number of partitions whose whole backlog may be transaction markers.", lag_past_markers},
      {unassigned_partitions, "kafka_consumergroup_unassigned_partitions", gauge, subscription,
       "Number of partitions that no member owns.", commits | members},
      {group_info, "kafka_consumergroup_info", gauge, {"consumergroup", "type", "state", "coordinator"},
       "1 for each group.", members},
      {idle_members, "kafka_consumergroup_idle_members", gauge, group,
       "Number of members without a partition.", members},
      {rebalances, "kafka_consumergroup_rebalances_total", counter, group,
       "Rebalances that the exporter has seen, which is a lower bound.", members},
      {rewinds, "kafka_consumergroup_rewinds_total", counter, group,
       "Cycles in which a commit had moved back.", commits_and_ends},
      {partition_owner, "kafka_consumergroup_partition_owner", gauge, {"consumergroup", "topic", "partition", "client_id", "host"},
       "1 for each partition that a member owns.", members, off},
      {share_lag, "kafka_sharegroup_lag", gauge, {"sharegroup", "topic", "partition"},
       "Records that a share group has yet to finish with.", groups | Need::share_offsets},
      {share_backlog, "kafka_sharegroup_backlog_records", gauge, {"sharegroup", "topic"},
       "The sum of kafka_sharegroup_lag, in records.", groups | Need::share_offsets},
      {share_members, "kafka_sharegroup_members", gauge, {"sharegroup"},
       "Number of a share group's members.", members},
      {open_transaction_records, "kafka_topic_open_transaction_records", gauge, topic,
       "Offsets that open transactions hold back: the high watermarks minus the last stable offsets.",
       ends | Need::last_stable_offsets},
      {offline_partitions, "kafka_topic_offline_partitions", gauge, topic,
       "Number of partitions without a leader."},
      {under_replicated_partitions, "kafka_topic_under_replicated_partitions", gauge, topic,
       "Number of partitions with a replica that is out of sync."},
      {under_min_isr_partitions, "kafka_topic_under_min_isr_partitions", gauge, topic,
       "Number of partitions that are offline or have fewer in-sync replicas than min.insync.replicas.", settings},

      {lag_limit, "kafka_consumergroup_lag_limit", gauge, group,
       "The group's max_lag, in records.", groups},
      {lag_limit_seconds, "kafka_consumergroup_lag_limit_seconds", gauge, group,
       "The group's max_lag_time, in seconds.", groups},
      {group_declared_info, "kafka_consumergroup_declared_info", gauge, {"consumergroup", "alert"},
       "1 for each group that a [[groups]] entry covers, with that entry's labels too.", groups},
      {expected_rate, "kafka_topic_expected_messages_per_second", gauge, topic,
       "The topic's expected_rate, in records per second."},
      {topic_drift, "kafka_topic_drift", gauge, {"topic", "setting"},
       "1 where the topic differs from its [[topics]] entry, else 0.", {Need::declared_topics}},
      {acl_drift, "kafka_acl_drift", gauge, {"principal", "operation", "resource_type", "pattern_type", "resource"},
       "1 where a right of [[acls]] is not granted, else 0.", {Need::rights}},
      {group_missing, "kafka_consumergroup_missing", gauge, group,
       "1 where a group that is declared by name does not exist, else 0.", commits},

      {probe_round_trip, "kafka_probe_round_trip_seconds", histogram, {"broker"},
       "Time from producing one of the probe's records to consuming it, in seconds."},
      {probe_records, "kafka_probe_records_total", counter, {"broker", "result"},
       "The probe's records, by what became of them."},

      {brokers, "kafka_brokers", gauge, {},
       "Number of brokers in the metadata."},
      {broker_info, "kafka_broker_info", gauge, {"id", "address"},
       "1 for each broker in the metadata."},
      {partition_current_offset, "kafka_topic_partition_current_offset", gauge, partition,
       "The high watermark, as an offset.", ends},
      {partition_oldest_offset, "kafka_topic_partition_oldest_offset", gauge, partition,
       "The log start, as an offset.", {Need::log_starts}},
      {partition_leader, "kafka_topic_partition_leader", gauge, partition,
       "The leader's broker id."},
      {partition_replicas, "kafka_topic_partition_replicas", gauge, partition,
       "Number of replicas."},
      {partition_in_sync_replicas, "kafka_topic_partition_in_sync_replica", gauge, partition,
       "Number of in-sync replicas."},
      {partition_leader_is_preferred, "kafka_topic_partition_leader_is_preferred", gauge, partition,
       "1 if the first replica leads, else 0."},
      {partition_under_replicated, "kafka_topic_partition_under_replicated_partition", gauge, partition,
       "1 if a replica is out of sync, else 0."},
      {group_members, "kafka_consumergroup_members", gauge, group,
       "Number of members.", members},
      {group_offset, "kafka_consumergroup_current_offset", gauge, group_partition,
       "The committed offset, or -1 without a commit.", commits},
      {group_offset_sum, "kafka_consumergroup_current_offset_sum", gauge, subscription,
       "The sum of the committed offsets, with -1 for each partition without one.", commits},
      {group_lag, "kafka_consumergroup_lag", gauge, group_partition,
       "The high watermark minus the commit, in offsets, or -1 without a commit.", commits_and_ends},
      {group_lag_sum, "kafka_consumergroup_lag_sum", gauge, subscription,
       "The high watermarks minus the commits, in offsets, over the partitions with a commit.", commits_and_ends},

      {build_info, "tidemark_build_info", gauge, {"version", "librdkafka"},
       "1, with the versions of the exporter and of the librdkafka that it runs on."},
      {kafka_up, "tidemark_kafka_up", gauge, {},
       "1 if the last cycle got the cluster's metadata, else 0."},
      {broker_up, "tidemark_broker_up", gauge, {"broker"},
       "1 if the broker answers the exporter, else 0."},
      {shard_info, "tidemark_shard_info", gauge, {"shard", "shards"},
       "1, with the I and N of --shard, if there is more than one."},
      {collect_interval, "tidemark_collect_interval_seconds", gauge, {},
       "The mean time between cycles that is in force, in seconds."},
      {visible_topics, "tidemark_visible_topics", gauge, {},
       "Number of topics that the exporter's user may see, before filters."},
      {visible_groups, "tidemark_visible_groups", gauge, {},
       "Number of groups that the exporter's user may list, before filters."},
      {collector_success, "tidemark_collector_success", gauge, collector,
       "1 if the collector's last round met no error, else 0."},
      {collector_duration, "tidemark_collector_duration_seconds", gauge, collector,
       "Length of the collector's last round, in seconds."},
      {collector_last_success, "tidemark_collector_last_success_timestamp_seconds", gauge, collector,
       "When the collector last met no error, in seconds since the Unix epoch."},
      {kafka_requests, "tidemark_kafka_requests_total", counter, {"api"},
       "Requests sent to brokers."},
      {kafka_errors, "tidemark_kafka_errors_total", counter, {"api", "error"},
       "Requests, and parts of requests, that failed or could not be sent."},
      {lag_look_ups, "tidemark_lag_lookups_total", counter, {},
       "Look-ups by time sent to brokers, one for each partition in a request."},
      {client_reports, "tidemark_client_reports_total", counter, {"result"},
       "Reports and statistics documents received."},
      {http_refusals, "tidemark_http_refusals_total", counter, {"listener", "limit"},
       "Requests and connections that a limit of a listener has ended."},
      {series_dropped, "tidemark_series_dropped", gauge, {"family"},
       "Series left out of this scrape because of group.max-partitions or group.max-groups."},
      {config_reload_successful, "tidemark_config_last_reload_successful", gauge, {},
       "1 if the configuration was last loaded without error, else 0."},
      {process_cpu, "process_cpu_seconds_total", counter, {},
       "User and system CPU time, in seconds."},
      {process_resident_memory, "process_resident_memory_bytes", gauge, {},
       "Resident memory, in bytes."},
      {process_virtual_memory, "process_virtual_memory_bytes", gauge, {},
       "Virtual memory, in bytes."},
      {process_open_fds, "process_open_fds", gauge, {},
       "Number of open file descriptors."},
      {process_max_fds, "process_max_fds", gauge, {},
       "Limit on the number of open file descriptors."},
      {process_start_time, "process_start_time_seconds", gauge, {},
       "When the process started, in seconds since the Unix epoch."},
  };
  // clang-format on
}

}  // namespace

std::span<const Definition> catalogue() {
  static const std::vector<Definition> families = define_families();
  return families;
}

const Definition& definition(Family family) { return catalogue()[static_cast<std::size_t>(family)]; }

std::string_view name(Type type) {
  return std::to_array<std::string_view>({"gauge", "counter", "summary", "histogram"})
      .at(static_cast<std::size_t>(type));
}

Selection::Selection(const std::function<bool(const Definition&)>& keep) {
  for (const Definition& entry : catalogue()) enabled_[static_cast<std::size_t>(entry.family)] = keep(entry);
}

model::Needs Selection::needs() const {
  model::Needs needs;
  for (const Definition& entry : catalogue()) {
    if (has(entry.family)) needs = needs | entry.needs;
  }
  return needs;
}

}  // namespace tidemark::metrics
