# Consumer lag in records, and what groups declare. These rules read the recordings of blindness.rules.yml.
groups:
  - name: tidemark.consumers
    rules:
      # What sidecars report for the partitions that they own. One that cannot be scraped keeps its last figures,
      # unless another has taken the partitions over.
      - record: group_topic:kafka_consumer_lag:from_clients
        expr: |
          sum by (kafka_cluster, consumergroup, topic) (
            max by (kafka_cluster, consumergroup, topic, partition) (kafka_consumer_lag{source="client"})
            or
            max by (kafka_cluster, consumergroup, topic, partition) (
              last_over_time(kafka_consumer_lag{source="client"}[1m])
              or last_over_time(kafka_consumer_lag{source="client"}[15m]) and on (job, instance) up == 0
            )
          )

      # The cluster's own figure, or else the sidecars'. Theirs may be partial and lacks the central exporter's
      # limits, so it does not stand in for one that has gone blind.
      - record: group_topic:kafka_consumergroup_backlog_records:max
        expr: |
          max by (kafka_cluster, consumergroup, topic) (kafka_consumergroup_backlog_records)
          or
          max by (kafka_cluster, consumergroup, topic) (last_over_time(kafka_consumergroup_backlog_records[1m]))
          or
          group_topic:kafka_consumer_lag:from_clients
          unless on (kafka_cluster, consumergroup, topic) present_over_time(kafka_consumergroup_backlog_records[15m])
          unless on (kafka_cluster) (
            cluster_job:tidemark_kafka_up:known unless on (kafka_cluster) cluster:tidemark_sight:whole
          )

      # What a group declares stands while the exporter that says so is gone, since a sidecar may go on reporting the
      # group without it.
      - record: group:kafka_consumergroup_lag_limit_seconds:max
        expr: |
          max by (kafka_cluster, consumergroup) (kafka_consumergroup_lag_limit_seconds)
          or
          max by (kafka_cluster, consumergroup) (last_over_time(kafka_consumergroup_lag_limit_seconds[1m]))
          or
          group:kafka_consumergroup_lag_limit_seconds:max
          and on (kafka_cluster) present_over_time(cluster:tidemark_sight:none[1m])

      # A [[groups]] entry's labels can have any names, so those that tell replicas apart are named instead.
      # Where others remain, topk keeps the alerts from multiplying.
      - record: group:kafka_consumergroup_declared_info:one
        expr: |
          topk by (kafka_cluster, consumergroup) (1,
            max without (
              instance, job, pod, container, endpoint, node, pod_template_hash, controller_revision_hash, tidemark_role
            ) (
              kafka_consumergroup_declared_info
              or on (kafka_cluster, consumergroup) last_over_time(kafka_consumergroup_declared_info[1m])
            )
            or on (kafka_cluster, consumergroup)
            group:kafka_consumergroup_declared_info:one
            and on (kafka_cluster) present_over_time(cluster:tidemark_sight:none[1m])
          )

      # The backlog that counts: with its entry's labels, and without the groups that have alert = false.
      #
      # PromQL copies labels of unknown names only onto a single partner, and a group can have many topics. So each
      # evaluation labels one more topic of each group, the worst first, and the rule remembers those that it has
      # done by reading itself. A memory that no longer matches the entry is dropped.
      - record: group_topic:kafka_consumergroup_backlog_records:routed
        expr: |
          group_topic:kafka_consumergroup_backlog_records:max
          unless on (kafka_cluster, consumergroup) group:kafka_consumergroup_declared_info:one
          or
          (
            present_over_time(group_topic:kafka_consumergroup_backlog_records:routed{alert="true"}[1h])
            and ignoring (topic) group:kafka_consumergroup_declared_info:one
          )
          * on (kafka_cluster, consumergroup, topic) group_left () group_topic:kafka_consumergroup_backlog_records:max
          or
          group:kafka_consumergroup_declared_info:one{alert="true"}
          * on (kafka_cluster, consumergroup) group_left (topic)
          topk by (kafka_cluster, consumergroup) (1,
            group_topic:kafka_consumergroup_backlog_records:max
            unless on (kafka_cluster, consumergroup, topic) (
              present_over_time(group_topic:kafka_consumergroup_backlog_records:routed{alert="true"}[1h])
              and ignoring (topic) group:kafka_consumergroup_declared_info:one
            )
          )

      # The group's max_lag. Without one it is 1,000, unless the group has max_lag_time and its lag is known in time.
      - record: group:kafka_consumergroup_backlog_records:limit
        expr: |
          max by (kafka_cluster, consumergroup) (kafka_consumergroup_lag_limit)
          or
          max by (kafka_cluster, consumergroup) (last_over_time(kafka_consumergroup_lag_limit[1m]))
          or
          group:kafka_consumergroup_backlog_records:limit
          and on (kafka_cluster) present_over_time(cluster:tidemark_sight:none[1m])
          or
          1000 * group by (kafka_cluster, consumergroup) (group_topic:kafka_consumergroup_backlog_records:max)
          unless on (kafka_cluster, consumergroup) (
            group:kafka_consumergroup_lag_limit_seconds:max
            and on (kafka_cluster, consumergroup) last_over_time(kafka_consumergroup_lag_seconds[1m])
          )

      # An alert that has begun keeps its labels. Otherwise an upgrade of the exporter that changes one of its
      # target's labels would resolve it.
      - record: group_topic:kafka_consumergroup_backlog_records:over_limit
        expr: |
          (
            topk by (kafka_cluster, consumergroup, topic) (1,
              max without (alertname, alertstate, severity) (ALERTS{alertname="KafkaHighConsumerLag"})
            )
            * on (kafka_cluster, consumergroup, topic) group_left () group_topic:kafka_consumergroup_backlog_records:max
            unless on (kafka_cluster, consumergroup) group:kafka_consumergroup_declared_info:one{alert="false"}
            or on (kafka_cluster, consumergroup, topic)
            max without (alert) (group_topic:kafka_consumergroup_backlog_records:routed)
          )
          > on (kafka_cluster, consumergroup) group_left () group:kafka_consumergroup_backlog_records:limit

      # A killed member stays in its group for 45 s, and a long cycle shows it for up to 45 s more. So the windows that
      # must have forgotten it before an alert fires are a minute shorter on these clusters.
      - record: cluster:tidemark_collect_interval_seconds:long
        expr: max by (kafka_cluster) (max_over_time(tidemark_collect_interval_seconds[5m])) > 5

      # The most members that an undeclared group has had lately. The window is a minute shorter than the alerts'
      # `for`: a group that is left for good never pages, and one whose members keep crashing does.
      - record: undeclared_group:kafka_consumergroup_members:recent_max
        expr: |
          max by (kafka_cluster, consumergroup) (
            max_over_time(kafka_consumergroup_members[3m])
            and on (kafka_cluster) cluster:tidemark_collect_interval_seconds:long
            or max_over_time(kafka_consumergroup_members[4m])
          )
          unless on (kafka_cluster, consumergroup) group:kafka_consumergroup_declared_info:one

      # A backlog that has gone is no recovery. The firing alert is held, with its last value, for 15 minutes, and
      # for as long as the exporter is blind.
      - record: group_topic:kafka_consumergroup_backlog_records:held
        expr: |
          max without (alertname, alertstate) (ALERTS{alertname="KafkaHighConsumerLag", alertstate="firing"})
          * on (kafka_cluster, consumergroup, topic) group_left ()
          max by (kafka_cluster, consumergroup, topic) (
            last_over_time(group_topic:kafka_consumergroup_backlog_records:over_limit[15m])
            or group_topic:kafka_consumergroup_backlog_records:held and on (kafka_cluster) cluster:tidemark_sight:lost
          )
          unless on (kafka_cluster, consumergroup, topic) group_topic:kafka_consumergroup_backlog_records:max

      - alert: KafkaHighConsumerLag
        expr: |
          group_topic:kafka_consumergroup_backlog_records:over_limit
          unless on (kafka_cluster, consumergroup) undeclared_group:kafka_consumergroup_members:recent_max == 0
          or
          max without (severity) (group_topic:kafka_consumergroup_backlog_records:held{severity="critical"})
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: A consumer group has fallen behind.
          description: >-
            Group {{ $labels.consumergroup }} has {{ $value | humanize }} unread records on topic {{ $labels.topic }}
            of cluster {{ $labels.kafka_cluster }}, which is over its limit.
          runbook_url: docs/runbooks/KafkaHighConsumerLag.md

      # Nobody has declared this group and nobody runs it: most likely it was abandoned.
      - alert: KafkaHighConsumerLag
        expr: |
          group_topic:kafka_consumergroup_backlog_records:over_limit
          and on (kafka_cluster, consumergroup) undeclared_group:kafka_consumergroup_members:recent_max
          and on (kafka_cluster, consumergroup) (
            kafka_consumergroup_members
            or on (kafka_cluster, consumergroup) undeclared_group:kafka_consumergroup_members:recent_max
          ) == 0
          or
          max without (severity) (group_topic:kafka_consumergroup_backlog_records:held{severity="warning"})
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: A consumer group without members has a backlog.
          description: >-
            Group {{ $labels.consumergroup }} has no members and {{ $value | humanize }} unread records on topic
            {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }}. It has stopped, or commits without joining.
          runbook_url: docs/runbooks/KafkaHighConsumerLag.md
