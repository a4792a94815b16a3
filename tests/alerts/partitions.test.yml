# KafkaPartitionsOffline and KafkaPartitionsUnderMinIsr. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/partitions.rules.yml]
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.partitions]
tests:
  - name: an offline partition fires at one minute, and is under the minimum a minute later
    interval: 30s
    input_series:
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", topic="t"}', values: '0 1x6 0x11'}
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t"}', values: '0 1x6 0x11'}
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})', eval_time: 1m}
      - expr: *firing
        eval_time: 1m30s
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 2m30s
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 6m30s
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 8m30s
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 9m}
    alert_rule_test:
      - eval_time: 1m30s
        alertname: KafkaPartitionsOffline
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, severity: critical}
            exp_annotations:
              summary: Partitions have no leader.
              description: >-
                Topic t of cluster prod has no leader for 1 of its partitions. Nothing can be written to those
                or read from them.
              runbook_url: docs/runbooks/KafkaPartitionsOffline.md

  - name: an election and a quick restart of a broker are silent
    interval: 30s
    input_series:
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", topic="t"}', values: '0 1 1 0x6'}
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t"}', values: '0 1x3 0x4'}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m30s}
      - {expr: *firing, eval_time: 2m30s}

  - name: replicas give one alert, and do not add up
    interval: 30s
    input_series:
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t", instance="a"}', values: '2x5'}
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t", instance="b"}', values: '2x5'}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m30s}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: KafkaPartitionsUnderMinIsr
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, severity: critical}
            exp_annotations:
              summary: Partitions have too few replicas in sync.
              description: >-
                Topic t of cluster prod is under min.insync.replicas on 2 of its partitions. Those refuse writes
                with acks=all.
              runbook_url: docs/runbooks/KafkaPartitionsUnderMinIsr.md

  - name: a healthy cluster with the same topic does not hide it
    interval: 30s
    input_series:
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", topic="t"}', values: '1x4'}
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="staging", topic="t"}', values: '0x4'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}

  - name: a restart of the exporter does not restart the two minutes
    interval: 30s
    input_series:
      - series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t", instance="old"}'
        values: '1 1 stale'
      - series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t", instance="new"}'
        values: '_x4 1x4'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}

  - name: both are held while Kafka is unreachable
    interval: 30s
    input_series:
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", topic="t"}', values: '1x5 stale _x53 0x11'}
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t"}', values: '1x5 stale _x53 0x11'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x5 0x53 1x11'}
    promql_expr_test:
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 35m30s}

  - name: the minimum is held while the topic's settings cannot be read
    interval: 30s
    input_series:
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", topic="t"}', values: '0x60'}
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t"}', values: '1x5 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x60'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="settings"}', values: '1x5 0x54'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}

  - name: a deleted topic resolves after 15 minutes
    interval: 30s
    input_series:
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", topic="t"}', values: '1x5 stale'}
      - {series: 'kafka_topic_under_min_isr_partitions{kafka_cluster="prod", topic="t"}', values: '1x5 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x50'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="settings"}', values: '0x50'}
    promql_expr_test:
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="KafkaPartitionsUnderMinIsr", kafka_cluster="prod", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 24m}
