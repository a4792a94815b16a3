# Alerts on a group and a topic that different shards export, here without any per-partition family. `*firing` lists
# the alerts that fire, with all their labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files:
  - ../../alerts/blindness.rules.yml
  - ../../alerts/consumers.rules.yml
  - ../../alerts/groups.rules.yml
  - ../../alerts/partitions.rules.yml
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.groups, tidemark.partitions]
tests:
  - name: a dead shard's alerts go on past 15 minutes, until it shows the recovery
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x54'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x54'}
      - series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}'
        values: '1x11 stale _x37 1x4'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x11 stale _x37 1x4'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="b", consumergroup="g", topic="t"}'
        values: '5000x11 stale _x37 0x4'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="b", consumergroup="g"}'
        values: '1x11 stale _x37 1x4'
      - series: 'kafka_topic_offline_partitions{kafka_cluster="prod", instance="b", topic="t"}'
        values: '1x11 stale _x37 1x4'
    promql_expr_test:
      - expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})'
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", severity="critical", topic="t"}', value: 1}
      - expr: *firing
        eval_time: 24m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", severity="critical", topic="t"}', value: 1}
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 27m
        exp_samples:
          - {labels: '{alertname="KafkaPartitionsOffline", kafka_cluster="prod", severity="critical", topic="t"}', value: 1}

  - name: the alerts that need the topic's shard go on without it
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x44'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x44'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x23 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x23 stale'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '10x44'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}', values: '1x44'}
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '100x44'
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '50x44'
      - series: 'kafka_topic_retention_seconds{kafka_cluster="prod", instance="b", topic="t"}'
        values: '1000x23 stale'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", instance="b", topic="t"}', values: '3x23 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", severity="warning", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
      - expr: *firing
        eval_time: 22m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", severity="warning", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a loss starts an alert while the topic's shard is gone
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x14'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x14'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x1 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x1 stale'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '10x14'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}', values: '1x14'}
      - series: 'kafka_consumergroup_lost_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '0x11 50x2'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", instance="b", topic="t"}', values: '3x1 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m30s
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="KafkaRecordsLost", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a retention that the topic's shard cannot read any more is no recovery
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x32'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x32'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x32'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x32'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '10x32'
      - series: 'kafka_consumergroup_retention_margin_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '100x32'
      - series: 'kafka_topic_retention_seconds{kafka_cluster="prod", instance="b", topic="t"}'
        values: '1000x23 stale'
    promql_expr_test:
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="KafkaUnreadRecordsNearRetention", kafka_cluster="prod", severity="warning", consumergroup="g", topic="t"}', value: 1}

  - name: a dead shard's limit stands while a sidecar goes on reporting the group
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x20'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x20'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x1 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x1 stale'}
      - series: 'kafka_consumergroup_lag_limit{kafka_cluster="prod", instance="b", consumergroup="g"}'
        values: '9000x1 stale'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="sidecar", consumergroup="g", topic="t"}'
        values: '5000x20'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="sidecar", consumergroup="g"}'
        values: '1x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a group moves to another shard, and its alert is one and unbroken
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x18'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x18'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x18'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x18'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '5000x12 stale'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="b", consumergroup="g", topic="t"}'
        values: '_x11 5000x7'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}'
        values: '1x12 stale'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="b", consumergroup="g"}'
        values: '_x11 1x7'
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
