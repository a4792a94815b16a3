# Cycles of 30 s, whose values can be 45 s old. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 15 s apart, so `1x19` is 20 samples, or five minutes.
rule_files:
  - ../../alerts/blindness.rules.yml
  - ../../alerts/consumers.rules.yml
  - ../../alerts/groups.rules.yml
  - ../../alerts/partitions.rules.yml
evaluation_interval: 15s
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.groups, tidemark.partitions]
tests:
  - name: an undeclared group is killed for good, and its member is seen for 90 s more
    interval: 15s
    input_series:
      - {series: 'tidemark_collect_interval_seconds{kafka_cluster="prod", instance="a"}', values: '30x40'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '5000x28'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}'
        values: '1x5 0x22'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '0+15x28'
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})', eval_time: 4m15s}
      - {expr: *firing, eval_time: 4m30s}
      - {expr: *firing, eval_time: 5m}
      - expr: *firing
        eval_time: 6m30s
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="warning", consumergroup="g", topic="t"}', value: 1}

  - name: the same for the only member that reads a topic
    interval: 15s
    input_series:
      - {series: 'tidemark_collect_interval_seconds{kafka_cluster="prod", instance="a"}', values: '30x40'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}', values: '1x20'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", instance="b", topic="t"}', values: '3x20'}
      - series: 'kafka_consumergroup_unassigned_partitions{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '0x5 3x14'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '0+15x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m15s}
      - {expr: *firing, eval_time: 5m}

  - name: a group whose members crash every two minutes still pages
    interval: 15s
    input_series:
      - {series: 'tidemark_collect_interval_seconds{kafka_cluster="prod", instance="a"}', values: '30x40'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '5000x22'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}'
        values: '1x1 0x5 1x1 0x5 1x1 0x4'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '0+15x22'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m15s
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}

  - name: a stall goes on through a restart, after which its clock takes 75 s to show over 30
    interval: 15s
    input_series:
      - {series: 'tidemark_collect_interval_seconds{kafka_cluster="prod", instance="a"}', values: '30x40'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '10x36'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", instance="a", consumergroup="g"}', values: '1x36'}
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '900x36'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", instance="a", consumergroup="g", topic="t"}'
        values: '600x7 stale _ 0x1 30x2 75x2 120x2 165x2 210x14'
    promql_expr_test:
      - expr: *firing
        eval_time: 1m30s
        exp_samples:
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
      - expr: *firing
        eval_time: 3m30s
        exp_samples:
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
      - expr: *firing
        eval_time: 4m45s
        exp_samples:
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}
      - expr: *firing
        eval_time: 5m30s
        exp_samples:
          - {labels: '{alertname="KafkaConsumerStalled", kafka_cluster="prod", severity="critical", consumergroup="g", topic="t"}', value: 1}

  - name: an election that one cycle saw is silent
    interval: 15s
    input_series:
      - {series: 'tidemark_collect_interval_seconds{kafka_cluster="prod", instance="a"}', values: '30x40'}
      - {series: 'kafka_topic_offline_partitions{kafka_cluster="prod", instance="b", topic="t"}', values: '0 1x3 0x4'}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m}
      - {expr: *firing, eval_time: 1m15s}
