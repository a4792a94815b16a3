# Lag in time, and the health of groups. These rules read the recordings of blindness.rules.yml and
# consumers.rules.yml.
#
# Each alert has two recordings, which carry its name as the label `alertname`:
#
#   …:found      Its condition, with the value for its description.
#   …:decidable  1 where the absence of the condition is a recovery, and 0 where the exporter sees the group but
#                cannot tell yet. It has no series where the alert's input has vanished. Time lag and stalls cover
#                only the partitions that can be seen; the backlog has a series only while those are all.
#
# The rules after those hold and label all five alerts at once.
groups:
  - name: tidemark.groups
    rules:
      # These two stand while the topic's shard is gone, since the shards of its groups may go on without it.
      - record: topic:kafka_topic_partitions:max
        expr: |
          max by (kafka_cluster, topic) (kafka_topic_partitions)
          or
          max by (kafka_cluster, topic) (last_over_time(kafka_topic_partitions[1m]))
          or
          topic:kafka_topic_partitions:max and on (kafka_cluster) present_over_time(cluster:tidemark_sight:none[1m])

      - record: topic:kafka_topic_retention_seconds:max
        expr: |
          max by (kafka_cluster, topic) (kafka_topic_retention_seconds)
          or
          max by (kafka_cluster, topic) (last_over_time(kafka_topic_retention_seconds[1m]))
          or
          topic:kafka_topic_retention_seconds:max and on (kafka_cluster) present_over_time(cluster:tidemark_sight:none[1m])

      - record: group_topic:kafka_consumergroup_owned_partitions:max
        expr: |
          topic:kafka_topic_partitions:max
          - on (kafka_cluster, topic) group_right ()
          min by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_unassigned_partitions)

      # 1 if somebody should be paged for this group and topic: the group is declared, or it has members and has not
      # left the topic. The window is shorter than the time to a stall alert, so a group that is left for good never
      # pages, and one whose members keep crashing does. A rebalance hides the assignment, and an alert keeps the last
      # answer while there is no new one.
      - record: group_topic:tidemark_trouble:pages
        expr: |
          group by (kafka_cluster, consumergroup, topic) (
            group_topic:kafka_consumergroup_backlog_records:routed{alert="true"}
          )
          or
          (
            max_over_time(group_topic:kafka_consumergroup_owned_partitions:max[2m])
            and on (kafka_cluster) cluster:tidemark_collect_interval_seconds:long
            or max_over_time(group_topic:kafka_consumergroup_owned_partitions:max[3m])
            or last_over_time(group_topic:kafka_consumergroup_owned_partitions:max[15m])
          ) == 0
          and group_topic:kafka_consumergroup_backlog_records:routed{alert=""}
          or
          group by (kafka_cluster, consumergroup, topic) (
            group_topic:kafka_consumergroup_backlog_records:routed{alert=""}
          )
          * on (kafka_cluster, consumergroup) group_left ()
          (
            max by (kafka_cluster, consumergroup) (
              max_over_time(kafka_consumergroup_members[2m])
              and on (kafka_cluster) cluster:tidemark_collect_interval_seconds:long
              or max_over_time(kafka_consumergroup_members[3m])
            )
            > bool 0
          )
          or
          group_topic:tidemark_trouble:pages and on (kafka_cluster, consumergroup, topic) ALERTS

      - record: group_topic:tidemark_trouble:found
        labels: {alertname: KafkaLagToleranceExceeded, severity: critical}
        expr: |
          max by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_lag_floor_seconds)
          > on (kafka_cluster, consumergroup) group_left () group:kafka_consumergroup_lag_limit_seconds:max

      # A restarted exporter has no floor until its window is full, and one whose look-ups fail may have too low a
      # one. Meanwhile only an upper bound within the tolerance is a recovery.
      - record: group_topic:tidemark_trouble:decidable
        labels: {alertname: KafkaLagToleranceExceeded}
        expr: |
          group by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_lag_floor_seconds)
          unless on (kafka_cluster) cluster_collector:tidemark_collector_success:max{collector="time_lag"} == 0
          or
          min by (kafka_cluster, consumergroup, topic) (
            kafka_consumergroup_lag_seconds + kafka_consumergroup_lag_uncertainty_seconds
          )
          <= bool on (kafka_cluster, consumergroup) group_left () group:kafka_consumergroup_lag_limit_seconds:max
          and on (kafka_cluster, consumergroup, topic) kafka_consumergroup_backlog_records

      - record: group_topic:kafka_consumergroup_stalled_seconds:max
        expr: max by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_stalled_seconds)

      - record: group:kafka_consumergroup_stalled_seconds:limit
        expr: |
          clamp_min(group:kafka_consumergroup_lag_limit_seconds:max, 180)
          or 180 * group by (kafka_cluster, consumergroup) (group_topic:kafka_consumergroup_stalled_seconds:max)

      # The stall clock starts again with the exporter, and a record's age does not. So once the alert fires, 30 s
      # are enough while the oldest record is over the limit, or cannot be dated. keep_firing_for covers those 30 s,
      # and the 45 s more that a long cycle can take to show them.
      - record: group_topic:tidemark_trouble:found
        labels: {alertname: KafkaConsumerStalled, severity: critical}
        expr: |
          (
            group_topic:kafka_consumergroup_stalled_seconds:max
            > on (kafka_cluster, consumergroup) group_left () group:kafka_consumergroup_stalled_seconds:limit
            or
            group_topic:kafka_consumergroup_stalled_seconds:max > 30
            and on (kafka_cluster, consumergroup, topic) ALERTS{alertname="KafkaConsumerStalled", alertstate="firing"}
            and on (kafka_cluster, consumergroup, topic) (
              kafka_consumergroup_lag_seconds
              > on (kafka_cluster, consumergroup) group_left () group:kafka_consumergroup_stalled_seconds:limit
              or
              kafka_consumergroup_lag_seconds
              and on (kafka_cluster) cluster_collector:tidemark_collector_success:max{collector="time_lag"} == 0
            )
          )
          and group_topic:tidemark_trouble:pages == 1

      - record: group_topic:tidemark_trouble:decidable
        labels: {alertname: KafkaConsumerStalled}
        expr: |
          group by (kafka_cluster, consumergroup, topic) (group_topic:kafka_consumergroup_stalled_seconds:max)
          and on (kafka_cluster, consumergroup, topic) kafka_consumergroup_backlog_records

      # Each replica counts from its own start, so the increase is taken before the maximum. This one has no topic.
      - record: group_topic:tidemark_trouble:found
        labels: {alertname: KafkaRebalanceStorm, severity: warning}
        expr: |
          floor(max by (kafka_cluster, consumergroup) (increase(kafka_consumergroup_rebalances_total[10m]))) >= 3
          and on (kafka_cluster, consumergroup) kafka_consumergroup_rebalances_total

      # Only a replica that has counted through the whole window can say that there were fewer.
      - record: group_topic:tidemark_trouble:decidable
        labels: {alertname: KafkaRebalanceStorm}
        expr: |
          group by (kafka_cluster, consumergroup) (
            kafka_consumergroup_rebalances_total and kafka_consumergroup_rebalances_total offset 10m
            unless resets(kafka_consumergroup_rebalances_total[10m]) > 0
          )
          or 0 * group by (kafka_cluster, consumergroup) (kafka_consumergroup_rebalances_total)

      # The margin rests on a lower bound of the age, so the replica with the smallest knows best.
      - record: group_topic:tidemark_trouble:found
        labels: {alertname: KafkaUnreadRecordsNearRetention, severity: warning}
        expr: |
          min by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_retention_margin_seconds)
          < on (kafka_cluster, topic) group_left () topic:kafka_topic_retention_seconds:max / 5

      - record: group_topic:tidemark_trouble:decidable
        labels: {alertname: KafkaUnreadRecordsNearRetention}
        expr: |
          group by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_retention_margin_seconds)
          and on (kafka_cluster, topic) topic:kafka_topic_retention_seconds:max
          or
          0 * group by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_lag_seconds)
          and on (kafka_cluster) cluster_collector:tidemark_collector_success:max{collector=~"time_lag|settings"} == 0

      # The gauge returns to 0 as soon as the consumer resets its offset, hence the window. One offset on each
      # partition can be a transaction marker.
      - record: group_topic:kafka_consumergroup_lost_records:beyond_markers
        expr: |
          max by (kafka_cluster, consumergroup, topic) (max_over_time(kafka_consumergroup_lost_records[15m]))
          > on (kafka_cluster, topic) group_left () topic:kafka_topic_partitions:max
          and on (kafka_cluster, consumergroup, topic) kafka_consumergroup_lost_records

      - record: group_topic:tidemark_trouble:found
        labels: {alertname: KafkaRecordsLost, severity: critical}
        expr: group_topic:kafka_consumergroup_lost_records:beyond_markers and group_topic:tidemark_trouble:pages == 1

      - record: group_topic:tidemark_trouble:found
        labels: {alertname: KafkaRecordsLost, severity: warning}
        expr: group_topic:kafka_consumergroup_lost_records:beyond_markers and group_topic:tidemark_trouble:pages == 0

      - record: group_topic:tidemark_trouble:decidable
        labels: {alertname: KafkaRecordsLost}
        expr: group by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_lost_records)

      # What was found stands, with its last value, until it can be decided again: for a minute, which bridges a
      # restart. A firing alert's stands for 15 minutes, and for as long as the exporter is blind or cannot tell.
      - record: group_topic:tidemark_trouble:held
        expr: |
          group_topic:tidemark_trouble:found
          or
          (
            last_over_time(group_topic:tidemark_trouble:found[1m])
            or
            (
              last_over_time(group_topic:tidemark_trouble:found[15m])
              or
              last_over_time(group_topic:tidemark_trouble:held[1m]) and on (kafka_cluster) cluster:tidemark_sight:lost
              or
              last_over_time(group_topic:tidemark_trouble:held[1m])
              and ignoring (severity) group_topic:tidemark_trouble:decidable == 0
            )
            and on (kafka_cluster, consumergroup, topic, alertname, severity) ALERTS{alertstate="firing"}
          )
          unless ignoring (severity) group_topic:tidemark_trouble:decidable == 1

      # With the labels of the group's entry, and without the groups that have alert = false.
      #
      # An alert that has begun keeps its labels. A new one takes the backlog's, or without a topic the group's. PromQL
      # copies those only onto a single partner, so each evaluation starts at most one alert for a group and topic.
      - record: group_topic:tidemark_trouble:routed
        expr: |
          (
            topk by (kafka_cluster, consumergroup, topic, alertname, severity) (1,
              group without (alertstate) (ALERTS{consumergroup!=""})
            )
            * on (kafka_cluster, consumergroup, topic, alertname, severity) group_left ()
            group_topic:tidemark_trouble:held
            or
            group without (alert) (
              group_topic:kafka_consumergroup_backlog_records:routed
              or group:kafka_consumergroup_declared_info:one
              or group by (kafka_cluster, consumergroup) (group_topic:tidemark_trouble:held{topic=""})
              unless on (kafka_cluster, consumergroup)
              (group:kafka_consumergroup_declared_info:one or kafka_consumergroup_declared_info)
            )
            * on (kafka_cluster, consumergroup, topic) group_left (alertname, severity)
            topk by (kafka_cluster, consumergroup, topic) (1,
              group_topic:tidemark_trouble:held
              unless on (kafka_cluster, consumergroup, topic, alertname, severity) ALERTS
            )
          )
          unless on (kafka_cluster, consumergroup) group:kafka_consumergroup_declared_info:one{alert="false"}

      # keep_firing_for also rides out a restarted exporter's first floors, which include its roughest bounds.
      - alert: KafkaLagToleranceExceeded
        expr: group_topic:tidemark_trouble:routed{alertname="KafkaLagToleranceExceeded"}
        for: 2m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: A consumer group is later than it tolerates.
          description: >-
            Group {{ $labels.consumergroup }} stays at least {{ $value | humanizeDuration }} behind on topic
            {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }}, which is over its max_lag_time.
          runbook_url: docs/runbooks/KafkaLagToleranceExceeded.md

      - alert: KafkaConsumerStalled
        expr: group_topic:tidemark_trouble:routed{alertname="KafkaConsumerStalled"}
        for: 1m
        keep_firing_for: 2m
        labels:
          severity: critical
        annotations:
          summary: A consumer group has stopped committing.
          description: >-
            Group {{ $labels.consumergroup }} has unread records on a partition of topic {{ $labels.topic }} of cluster
            {{ $labels.kafka_cluster }}, and its commit there has not moved for at least {{ $value | humanizeDuration }}.
          runbook_url: docs/runbooks/KafkaConsumerStalled.md

      - alert: KafkaRebalanceStorm
        expr: group_topic:tidemark_trouble:routed{alertname="KafkaRebalanceStorm"}
        for: 30m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: A consumer group keeps rebalancing.
          description: >-
            Group {{ $labels.consumergroup }} of cluster {{ $labels.kafka_cluster }} has kept rebalancing for half an
            hour, lately about {{ $value }} times in ten minutes.
          runbook_url: docs/runbooks/KafkaRebalanceStorm.md

      - alert: KafkaUnreadRecordsNearRetention
        expr: group_topic:tidemark_trouble:routed{alertname="KafkaUnreadRecordsNearRetention"}
        for: 10m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: Unread records will soon be deleted.
          description: >-
            In {{ $value | humanizeDuration }}, retention may delete records of topic {{ $labels.topic }} of cluster
            {{ $labels.kafka_cluster }} that group {{ $labels.consumergroup }} has not read.
          runbook_url: docs/runbooks/KafkaUnreadRecordsNearRetention.md

      - alert: KafkaRecordsLost
        expr: group_topic:tidemark_trouble:routed{alertname="KafkaRecordsLost", severity="critical"}
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: Records were deleted before a consumer group read them.
          description: >-
            About {{ $value | humanize }} records of topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }}
            were deleted before group {{ $labels.consumergroup }} read them.
          runbook_url: docs/runbooks/KafkaRecordsLost.md

      - alert: KafkaRecordsLost
        expr: group_topic:tidemark_trouble:routed{alertname="KafkaRecordsLost", severity="warning"}
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: Records were deleted that an absent consumer group had not read.
          description: >-
            About {{ $value | humanize }} records of topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }}
            were deleted before group {{ $labels.consumergroup }} read them. None of its members reads that topic.
          runbook_url: docs/runbooks/KafkaRecordsLost.md
