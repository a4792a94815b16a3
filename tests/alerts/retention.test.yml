# KafkaUnreadRecordsNearRetention and KafkaRecordsLost, and several alerts on one group. `*firing` lists the alerts
# that fire, with all their labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/consumers.rules.yml, ../../alerts/groups.rules.yml]
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.groups]
tests:
  - name: a margin under a fifth warns at ten minutes, and resolves a minute after it has grown
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x26'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t"}', values: '36000x26'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '7199x21 30000x4'
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})', eval_time: 9m30s}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 11m30s
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 12m}
    alert_rule_test:
      - eval_time: 10m
        alertname: KafkaUnreadRecordsNearRetention
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: warning}
            exp_annotations:
              summary: Unread records will soon be deleted.
              description: >-
                In 1h 59m 59s, retention may delete records of topic t of cluster prod that group g has not
                read.
              runbook_url: docs/runbooks/KafkaUnreadRecordsNearRetention.md

  - name: a margin of a fifth is silent
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x22'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t"}', values: '36000x22'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '7200x22'
    promql_expr_test:
      - {expr: *firing, eval_time: 11m}

  - name: replicas give one warning, with the entry's labels
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x20'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t", instance="a"}', values: '36000x20'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="a"}'
        values: '7000x20'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t", instance="b"}', values: '36000x20'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="b"}'
        values: '7000x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning", team="todo"}', value: 1}

  - name: a restart does not restart the ten minutes
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t"}', values: '36000x9 stale _ 36000x9'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '60x9 stale _ 60x9'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: the warning is held while the topic's settings cannot be read
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x60'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '35000x60'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t"}', values: '36000x21 stale'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '60x21 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x60'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="settings"}', values: '1x21 0x38'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: a loss pages at once, and for 15 minutes after the consumer has reset
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x38'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x38'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x38'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0 0 4 0x35'
    promql_expr_test:
      - {expr: *firing, eval_time: 30s}
      - expr: *firing
        eval_time: 1m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 17m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 17m30s}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaRecordsLost
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: critical}
            exp_annotations:
              summary: Records were deleted before a consumer group read them.
              description: >-
                About 4 records of topic t of cluster prod were deleted before group g read them.
              runbook_url: docs/runbooks/KafkaRecordsLost.md

  - name: one offset for each partition is silent, also with replicas
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x4'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x4'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x4'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="a"}'
        values: '3x4'
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="b"}'
        values: '3x4'
    promql_expr_test:
      - {expr: *firing, eval_time: 2m}

  - name: a declared group pages without members, with its labels
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x4'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x4'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x4'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x4'}
      - {series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}', values: '60x4'}
    promql_expr_test:
      - expr: *firing
        eval_time: 0m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: an undeclared group without members warns
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x4'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x4'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x4'}
      - {series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}', values: '60x4'}
    promql_expr_test:
      - expr: *firing
        eval_time: 0m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: KafkaRecordsLost
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: warning}
            exp_annotations:
              summary: Records were deleted that an absent consumer group had not read.
              description: >-
                About 60 records of topic t of cluster prod were deleted before group g read them. None of its
                members reads that topic.
              runbook_url: docs/runbooks/KafkaRecordsLost.md

  - name: so does one that has left the topic
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x4'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x4'}
      - series: 'kafka_consumergroup_unassigned_partitions{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x4'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x4'}
      - {series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}', values: '60x4'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: a warning does not become a page when the members cannot be seen
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x14'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0 0 stale'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x14'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '60x14'
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: a restart does not shorten the 15 minutes
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale _x3 10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x5 stale _x3 1x20'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x5 stale _x3 3x20'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="old"}'
        values: '0x4 60 stale'
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="new"}'
        values: '_x10 0x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 14m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: a loss is held, with its severity, while the exporter is down
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x3 stale'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x3 stale'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x3 stale'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '60x3 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x3 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: alert = false silences both, also when the exporter goes
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x21 stale'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x21 stale'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '1x21 stale'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x21 stale'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '60x21 stale'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t"}', values: '36000x21 stale'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x21 stale'
    promql_expr_test:
      - {expr: *firing, eval_time: 10m30s}
      - {expr: *firing, eval_time: 12m}
      - {expr: *firing, eval_time: 12m30s}

  - name: an entry's labels reach each of several alerts on each of its topics
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x24'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x24'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x24'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="u"}'
        values: '5x24'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="u"}'
        values: '600x24'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '600x24'
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '600x24'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x24'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '60x24'
      - {series: 'kafka_topic_retention_seconds{kafka_cluster="prod", topic="t"}', values: '36000x24'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x24'
    promql_expr_test:
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", consumergroup="g", topic="t", severity="warning", team="todo"}', value: 1}
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", consumergroup="g", topic="u", severity="critical", team="todo"}', value: 1}
          - {labels: '{alertname="KafkaLagToleranceExceeded", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
