# KafkaConsumerStalled. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/consumers.rules.yml, ../../alerts/groups.rules.yml]
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.groups]
tests:
  - name: it fires a minute after three minutes, and resolves two minutes after the commit has moved
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x11 0x9'
    promql_expr_test:
      - {expr: &firing 'count without (alertname, alertstate) (ALERTS{alertname="KafkaConsumerStalled", alertstate="firing"})', eval_time: 4m}
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 7m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 8m}
    alert_rule_test:
      - eval_time: 4m30s
        alertname: KafkaConsumerStalled
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: critical}
            exp_annotations:
              summary: A consumer group has stopped committing.
              description: >-
                Group g has unread records on a partition of topic t of cluster prod, and its commit there has
                not moved for at least 4m 30s.
              runbook_url: docs/runbooks/KafkaConsumerStalled.md

  - name: a group that commits every three minutes is silent
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x6 0+30x6 0+30x6'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '900x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m30s}
      - {expr: *firing, eval_time: 10m}

  - name: a sawtooth and a lone transaction marker are silent
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0 200 0 200 0 200 1x14'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0 15 0 15 0 15 0x14'
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: it never comes sooner than max_lag_time
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x25'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x25'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '600x25'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x25'
    promql_expr_test:
      - {expr: *firing, eval_time: 11m}
      - expr: *firing
        eval_time: 11m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: a shorter max_lag_time does not hasten it
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x10'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: a declared group pages without members
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x10'}
      - series: 'kafka_consumergroup_unassigned_partitions{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x10'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x10'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x10'
    promql_expr_test:
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: alert = false silences a group
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '1x10'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '600+30x10'
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}

  - name: an undeclared group whose members have left is silent
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x14'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '2 2 0x12'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '30+30x14'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - {expr: *firing, eval_time: 4m30s}
      - {expr: *firing, eval_time: 7m}

  - name: an undeclared group whose members keep crashing pages
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1 0x4 1 0x4 1 0x4'}
      - series: 'kafka_consumergroup_unassigned_partitions{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0 3x4 0 3x4 0 3x4'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x20'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 8m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: a topic that an undeclared group has left is silent, also through a long rebalance
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x24'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x24'}
      - series: 'kafka_consumergroup_unassigned_partitions{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0 3x11 stale'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x24'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x24'
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}
      - {expr: *firing, eval_time: 12m}

  - name: a topic that it has left only in part pages
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_unassigned_partitions{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '2x10'
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '3x10'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x10'
    promql_expr_test:
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: replicas give one alert, and do not add up
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="a"}'
        values: '0+30x10'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="b"}'
        values: '0+30x10'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="c"}'
        values: '_x6 0+30x4'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: it fires through a restart of the stall clock, until the commit moves
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale _x1 10x30'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x5 stale _x1 1x30'
      - series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}'
        values: '1800x5 stale _x1 1800x30'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3600+30x5 stale _ 0+30x20 0x9'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3600+30x5 stale _ 3840+30x20 3000x9'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 4m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 14m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 17m}

  - name: and also while the oldest record cannot be dated
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3600+30x5 0+30x14'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3600+30x5 0+30x14'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x20'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="time_lag"}', values: '1x5 0x14'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: a group that has caught up and commits every minute or two resolves
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3600+30x5 0+30x3 0+30x3 0+30x3'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3600+30x5 0+30x3 0+30x3 0+30x3'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 5m30s}
      - {expr: *firing, eval_time: 8m30s}

  - name: it is held while Kafka is unreachable for half an hour
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale _x59 10x12'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x5 stale _x59 1x12'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '600+30x5 stale _x59 0+30x12'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '600+30x5 stale _x59 2580+30x12'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x5 0x59 1x12'}
    promql_expr_test:
      - expr: *firing
        eval_time: 32m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 34m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 36m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: it is held while the members cannot be seen
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x5 stale'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '600+30x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: a sidecar does not shorten a group's limit when the central exporter dies
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", job="app", tidemark_role="sidecar"}'
        values: '10x20'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g", job="app", tidemark_role="sidecar"}'
        values: '1x20'
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t", job="app", tidemark_role="sidecar"}'
        values: '600+30x20'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x20'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x3 stale'
      - series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}'
        values: '3600x3 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x3 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: the stalled partition's leader hangs, and the other partitions' zero is no recovery
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x11 stale _x15 0x10'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x40'}
      - series: 'kafka_consumergroup_stalled_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0+30x11 0x28'
    promql_expr_test:
      - expr: *firing
        eval_time: 13m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 17m}
