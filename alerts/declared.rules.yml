# Where the cluster differs from [[topics]], [[acls]] and [[groups]]. These rules read the recordings of
# blindness.rules.yml, consumers.rules.yml and topics.rules.yml.
#
# A series that has gone is no recovery. Each …:held keeps a firing alert's for 15 minutes, and for as long as the
# exporter is blind or the series' collector fails.
groups:
  - name: tidemark.declared
    rules:
      - record: topic_setting:kafka_topic_drift:max
        expr: |
          max by (kafka_cluster, topic, setting) (kafka_topic_drift)
          or
          max by (kafka_cluster, topic, setting) (last_over_time(kafka_topic_drift[1m]))

      - record: topic_setting:kafka_topic_drift:held
        expr: |
          topic_setting:kafka_topic_drift:max
          or
          (
            last_over_time(topic_setting:kafka_topic_drift:max[15m])
            or
            topic_setting:kafka_topic_drift:held
            and on (kafka_cluster) (
              cluster:tidemark_sight:lost or cluster_collector:tidemark_sight:lost{collector=~"declared_topics|settings"}
            )
          )
          and on (kafka_cluster, topic, setting)
          ALERTS{alertname=~"KafkaTopicMissing|KafkaTopicDrift", alertstate="firing"}

      - alert: KafkaTopicMissing
        expr: topic_setting:kafka_topic_drift:held{setting="exists"} == 1
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: A declared topic does not exist.
          description: >-
            Topic {{ $labels.topic }} is declared, and cluster {{ $labels.kafka_cluster }} does not have it.
          runbook_url: docs/runbooks/KafkaTopicMissing.md

      - alert: KafkaTopicDrift
        expr: topic_setting:kafka_topic_drift:held{setting!~"exists|replication_factor"} == 1
        for: 15m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: A topic differs from its declaration.
          description: >-
            Topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} differs from its declaration in
            {{ $labels.setting }}.
          runbook_url: docs/runbooks/KafkaTopicDrift.md

      # A partition that is being moved has its old and its new replicas.
      - alert: KafkaTopicDrift
        expr: topic_setting:kafka_topic_drift:held{setting="replication_factor"} == 1
        for: 1h
        keep_firing_for: 1m
        labels:
          severity: warning
          setting: replication_factor
        annotations:
          summary: A topic differs from its declaration.
          description: >-
            Topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} has had more or fewer replicas than
            declared for an hour. A long reassignment does that too.
          runbook_url: docs/runbooks/KafkaTopicDrift.md

      - record: right:kafka_acl_drift:max
        expr: |
          max by (kafka_cluster, principal, operation, resource_type, pattern_type, resource) (kafka_acl_drift)
          or
          max by (kafka_cluster, principal, operation, resource_type, pattern_type, resource) (
            last_over_time(kafka_acl_drift[1m])
          )

      - record: right:kafka_acl_drift:held
        expr: |
          right:kafka_acl_drift:max
          or
          (
            last_over_time(right:kafka_acl_drift:max[15m])
            or
            right:kafka_acl_drift:held
            and on (kafka_cluster) (cluster:tidemark_sight:lost or cluster_collector:tidemark_sight:lost{collector="acls"})
          )
          and ignoring (alertname, alertstate, severity) ALERTS{alertname="KafkaAclDrift", alertstate="firing"}

      - alert: KafkaAclDrift
        expr: right:kafka_acl_drift:held == 1
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: A declared right is not granted.
          description: >-
            Cluster {{ $labels.kafka_cluster }} does not grant {{ $labels.principal }} the right to
            {{ $labels.operation }} on {{ $labels.resource_type }} {{ $labels.resource }} ({{ $labels.pattern_type }}).
          runbook_url: docs/runbooks/KafkaAclDrift.md

      - record: group:kafka_consumergroup_missing:max
        expr: |
          max by (kafka_cluster, consumergroup) (kafka_consumergroup_missing)
          or
          max by (kafka_cluster, consumergroup) (last_over_time(kafka_consumergroup_missing[1m]))

      - record: group:kafka_consumergroup_missing:held
        expr: |
          group:kafka_consumergroup_missing:max
          or
          (
            last_over_time(group:kafka_consumergroup_missing:max[15m])
            or group:kafka_consumergroup_missing:held and on (kafka_cluster) cluster:tidemark_sight:lost
          )
          and on (kafka_cluster, consumergroup) ALERTS{alertname="KafkaConsumerGroupMissing", alertstate="firing"}

      # An alert that has begun keeps its labels. A new one takes those of the group's entry, and waits for them if
      # they are exported but not recorded yet.
      - alert: KafkaConsumerGroupMissing
        expr: |
          (
            topk by (kafka_cluster, consumergroup) (1,
              group without (alertname, alertstate, severity) (ALERTS{alertname="KafkaConsumerGroupMissing"})
            )
            or on (kafka_cluster, consumergroup)
            group without (alert) (group:kafka_consumergroup_declared_info:one)
            or on (kafka_cluster, consumergroup)
            group:kafka_consumergroup_missing:held unless on (kafka_cluster, consumergroup) kafka_consumergroup_declared_info
          )
          and on (kafka_cluster, consumergroup) group:kafka_consumergroup_missing:held == 1
          unless on (kafka_cluster, consumergroup) group:kafka_consumergroup_declared_info:one{alert="false"}
        for: 10m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: A declared consumer group does not exist.
          description: >-
            Group {{ $labels.consumergroup }} is declared, and cluster {{ $labels.kafka_cluster }} has neither members
            nor commits of it, so no alert on its lag can start.
          runbook_url: docs/runbooks/KafkaConsumerGroupMissing.md

      # KafkaHighErrorRate needs the error rate, which a client's statistics do not give. The hour covers producers
      # that come and go.
      - alert: KafkaNoProducerReporting
        expr: |
          (
            group by (kafka_cluster, topic) (max_over_time(topic:kafka_topic_messages_in_per_sec:max[1h]) > 0)
            and on (kafka_cluster, topic) present_over_time(topic_setting:kafka_topic_drift:max{setting="exists"}[15m])
            or
            group by (kafka_cluster, topic) (ALERTS{alertname="KafkaNoProducerReporting", alertstate="firing"})
            and on (kafka_cluster) (
              cluster:tidemark_sight:lost or cluster_collector:tidemark_sight:lost{collector=~"declared_topics|settings"}
            )
          )
          unless on (kafka_cluster, topic) present_over_time(kafka_producer_record_error_rate[1h])
        for: 15m
        keep_firing_for: 1m
        labels:
          severity: info
        annotations:
          summary: A declared topic has traffic, and no producer reports its failures.
          description: >-
            Topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} receives records, but no producer has
            reported an error rate for it within an hour, so KafkaHighErrorRate cannot fire for it.
          runbook_url: docs/runbooks/KafkaNoProducerReporting.md
