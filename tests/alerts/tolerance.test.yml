# KafkaLagToleranceExceeded. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/consumers.rules.yml, ../../alerts/groups.rules.yml]
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.groups]
tests:
  - name: a floor over the tolerance fires at two minutes, and resolves a minute after it has fallen
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x20'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '1.01x9 0.2x10'
    promql_expr_test:
      - {expr: &firing 'count without (alertname, alertstate) (ALERTS{alertname="KafkaLagToleranceExceeded", alertstate="firing"})', eval_time: 1m30s}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 5m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 6m}
    alert_rule_test:
      - eval_time: 2m
        alertname: KafkaLagToleranceExceeded
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: critical, team: todo}
            exp_annotations:
              summary: A consumer group is later than it tolerates.
              description: >-
                Group g stays at least 1.01s behind on topic t of cluster prod, which is over its max_lag_time.
              runbook_url: docs/runbooks/KafkaLagToleranceExceeded.md

  - name: a floor at the tolerance is silent, however high the sawtooth
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}', values: '5x10'}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}

  - name: nothing fires before there is a floor
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - {series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}', values: '60x10'}
      - series: 'kafka_consumergroup_lag_uncertainty_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x10'
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}

  - name: alert = false silences a group
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x10'
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}

  - name: alert = false ends an alert that fires
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x5 stale'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '_x6 1x14'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 5m30s}

  - name: replicas give one alert with the same labels, and do not add up
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="a"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="a"}'
        values: '1x20'
      - series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g", instance="a"}'
        values: '1x20'
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="a"}'
        values: '0.6x9 3x10'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="b", tidemark_role="sidecar"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="b", tidemark_role="sidecar"}'
        values: '1x20'
      - series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g", instance="b", tidemark_role="sidecar"}'
        values: '1x20'
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t", instance="b", tidemark_role="sidecar"}'
        values: '0.6x9 3x10'
    promql_expr_test:
      - {expr: *firing, eval_time: 6m30s}
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: an alert keeps its labels through an upgrade of the exporter
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", version="1"}'
        values: '1x5 stale'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", version="2"}'
        values: '_x6 1x14'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", version="1"}', value: 1}

  - name: a missed scrape does not restart the two minutes
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x10'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x10'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3 3 stale 3x7'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: a restart does not resolve it, however long the floor window
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale _x1 10x60'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x5 stale _x1 1x60'
      - series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}'
        values: '1x5 stale _x1 1x60'
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x5 stale _x47 0.2x10'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '4x5 stale _x1 4x60'
      - series: 'kafka_consumergroup_lag_uncertainty_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x5 stale _x1 0x60'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 26m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 29m30s}

  - name: after a restart, only an upper bound within the tolerance is a recovery
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x30'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x30'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x30'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x5 stale'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '4x5 0.5x24'
      - series: 'kafka_consumergroup_lag_uncertainty_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x5 +Inf +Inf +Inf +Inf 2x9 0.1x10'
    promql_expr_test:
      - expr: *firing
        eval_time: 9m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 12m30s}

  - name: the exporter is down for half an hour, and then has no floor
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale _x59 10x22'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x5 stale _x59 1x22'
      - series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}'
        values: '1x5 stale _x59 1x22'
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x5 stale'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '4x5 stale _x59 4x22'
      - series: 'kafka_consumergroup_lag_uncertainty_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x5 stale _x59 0x22'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x5 stale _x59 1x22'}
    promql_expr_test:
      - expr: *firing
        eval_time: 32m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 43m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: a low floor is no recovery while look-ups fail
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x20'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x20'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x5 0x14'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '4x5 0x14'
      - series: 'kafka_consumergroup_lag_uncertainty_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x5 600x14'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x20'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="time_lag"}', values: '1x4 0x15'}
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: a deleted group resolves after 15 minutes
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x5 stale'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x5 stale'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x5 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x42'}
    promql_expr_test:
      - expr: *firing
        eval_time: 18m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 19m}

  - name: the late partition's leader hangs, and the other partitions' low lag is no recovery
    interval: 30s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x5 stale _x15 10x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x32'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '1x32'}
      - series: 'kafka_consumergroup_lag_floor_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '3x5 stale'
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '4x5 0.2x26'
      - series: 'kafka_consumergroup_lag_uncertainty_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x32'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - {expr: *firing, eval_time: 13m}
