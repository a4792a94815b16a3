# Groups that a cap leaves out. `*firing` lists the alerts that fire, with all their labels.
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
  - name: one shard drops series for five minutes
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x18'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x18'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x18'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x18'}
      - series: 'tidemark_series_dropped{kafka_cluster="prod", instance="a", family="kafka_consumergroup_members"}'
        values: '0x18'
      - series: 'tidemark_series_dropped{kafka_cluster="prod", instance="b", family="kafka_consumergroup_members"}'
        values: '0x1 7x11 0x4'
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})', eval_time: 5m30s}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkSeriesDropped", kafka_cluster="prod", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 7m30s
        exp_samples:
          - {labels: '{alertname="TidemarkSeriesDropped", kafka_cluster="prod", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 8m}
    alert_rule_test:
      - eval_time: 6m
        alertname: TidemarkSeriesDropped
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, severity: warning}
            exp_annotations:
              summary: Some consumer groups are not exported.
              description: >-
                Cluster prod has more than group.max-groups or group.max-partitions allows, so whole groups are left
                out and no alert on them can start.
              runbook_url: docs/runbooks/TidemarkSeriesDropped.md

  - name: it does not resolve because that shard has gone
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x22'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x22'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x11 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x11 stale'}
      - series: 'tidemark_series_dropped{kafka_cluster="prod", instance="a", family="kafka_consumergroup_members"}'
        values: '0x22'
      - series: 'tidemark_series_dropped{kafka_cluster="prod", instance="b", family="kafka_consumergroup_members"}'
        values: '7x11 stale'
    promql_expr_test:
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{alertname="TidemarkSeriesDropped", kafka_cluster="prod", severity="warning"}', value: 1}
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a dropped group's alert is held past 15 minutes
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod"}', values: '1x48'}
      - series: 'tidemark_series_dropped{kafka_cluster="prod", instance="a", family="kafka_consumergroup_members"}'
        values: '0x11 7x36'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '5000x11 stale'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}'
        values: '1x11 stale'
    promql_expr_test:
      - expr: *firing
        eval_time: 24m
        exp_samples:
          - {labels: '{alertname="TidemarkSeriesDropped", kafka_cluster="prod", severity="warning"}', value: 1}
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}

  - name: a cap that has always been reached does not hold a deleted group's alert
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod"}', values: '1x48'}
      - series: 'tidemark_series_dropped{kafka_cluster="prod", instance="a", family="kafka_consumergroup_members"}'
        values: '7x48'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '5000x11 stale'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}'
        values: '1x11 stale'
    promql_expr_test:
      - expr: *firing
        eval_time: 24m
        exp_samples:
          - {labels: '{alertname="TidemarkSeriesDropped", kafka_cluster="prod", severity="warning"}', value: 1}
