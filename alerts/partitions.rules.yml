# Partitions that cannot be read or written. These rules read the recordings of blindness.rules.yml, and carry the
# name of the alert that a count is for as the label `alertname`.
groups:
  - name: tidemark.partitions
    rules:
      - record: topic:tidemark_troubled_partitions:max
        labels: {alertname: KafkaPartitionsOffline}
        expr: |
          max by (kafka_cluster, topic) (kafka_topic_offline_partitions)
          or
          max by (kafka_cluster, topic) (last_over_time(kafka_topic_offline_partitions[1m]))

      - record: topic:tidemark_troubled_partitions:max
        labels: {alertname: KafkaPartitionsUnderMinIsr}
        expr: |
          max by (kafka_cluster, topic) (kafka_topic_under_min_isr_partitions)
          or
          max by (kafka_cluster, topic) (last_over_time(kafka_topic_under_min_isr_partitions[1m]))

      # A count that has gone is no recovery. The firing alert is held, with its last value, for 15 minutes, and for
      # as long as the exporter is blind or sees the topic without its min.insync.replicas.
      - record: topic:tidemark_troubled_partitions:held
        expr: |
          topic:tidemark_troubled_partitions:max
          or
          (
            last_over_time(topic:tidemark_troubled_partitions:max[15m])
            or
            topic:tidemark_troubled_partitions:held and on (kafka_cluster) cluster:tidemark_sight:lost
            or
            topic:tidemark_troubled_partitions:held
            and on (kafka_cluster, topic) topic:tidemark_troubled_partitions:max
            and on (kafka_cluster) cluster_collector:tidemark_collector_success:max{collector="settings"} == 0
          )
          and on (kafka_cluster, topic, alertname) ALERTS{alertstate="firing"}

      # These two outlast the alerts that they mute in alertmanager.yml, which would otherwise page after the recovery.
      - alert: KafkaPartitionsOffline
        expr: topic:tidemark_troubled_partitions:held{alertname="KafkaPartitionsOffline"} > 0
        for: 1m
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: Partitions have no leader.
          description: >-
            Topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} has no leader for {{ $value }} of its
            partitions. Nothing can be written to those or read from them.
          runbook_url: docs/runbooks/KafkaPartitionsOffline.md

      - alert: KafkaPartitionsUnderMinIsr
        expr: topic:tidemark_troubled_partitions:held{alertname="KafkaPartitionsUnderMinIsr"} > 0
        for: 2m
        keep_firing_for: 3m
        labels:
          severity: critical
        annotations:
          summary: Partitions have too few replicas in sync.
          description: >-
            Topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} is under min.insync.replicas on
            {{ $value }} of its partitions. Those refuse writes with acks=all.
          runbook_url: docs/runbooks/KafkaPartitionsUnderMinIsr.md
