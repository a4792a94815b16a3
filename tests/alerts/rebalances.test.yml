# KafkaRebalanceStorm. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are a minute apart, so `1x9` is 10 samples, or ten minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/consumers.rules.yml, ../../alerts/groups.rules.yml]
evaluation_interval: 1m
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.groups]
tests:
  - name: one every three minutes fires half an hour after the third, and resolves when they stop
    interval: 1m
    input_series:
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g"}'
        values: '0x2 1x2 2x2 3x2 4x2 5x2 6x2 7x2 8x2 9x2 10x2 11x2 12x2 13x2 13x20'
    promql_expr_test:
      - {expr: &firing 'count without (alertname, alertstate) (ALERTS{alertname="KafkaRebalanceStorm", alertstate="firing"})', eval_time: 38m30s}
      - expr: *firing
        eval_time: 39m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 47m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 49m}
    alert_rule_test:
      - eval_time: 39m
        alertname: KafkaRebalanceStorm
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, severity: warning}
            exp_annotations:
              summary: A consumer group keeps rebalancing.
              description: >-
                Group g of cluster prod has kept rebalancing for half an hour, lately about 4 times in ten
                minutes.
              runbook_url: docs/runbooks/KafkaRebalanceStorm.md

  - name: two in ten minutes are silent, also when replicas each count them
    interval: 1m
    input_series:
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g", instance="a"}'
        values: '0x4 1x4 2x4 3x4 4x4 5x4 6x4 7x4 8x4 9x4'
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g", instance="b"}'
        values: '70x4 71x4 72x4 73x4 74x4 75x4 76x4 77x4 78x4 79x4'
    promql_expr_test:
      - {expr: *firing, eval_time: 45m}

  - name: a rolling deploy of a quarter of an hour is silent
    interval: 1m
    input_series:
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g"}'
        values: '0+4x15 60x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 24m}
      - {expr: *firing, eval_time: 31m}
      - {expr: *firing, eval_time: 35m}

  - name: a counter that starts again is no storm
    interval: 1m
    input_series:
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g"}'
        values: '900x4 0x4 1x4 0x4 1x4 0x4 1x4'
    promql_expr_test:
      - {expr: *firing, eval_time: 35m}

  - name: replicas give one alert, with the entry's labels
    interval: 1m
    input_series:
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g", instance="a"}'
        values: '0+1x35'
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g", instance="b"}'
        values: '50+1x35'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="a"}'
        values: '1x35'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="b"}'
        values: '1x35'
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", severity="warning", team="todo"}', value: 1}

  - name: alert = false silences a group
    interval: 1m
    input_series:
      - {series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g"}', values: '0+1x35'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '1x35'
    promql_expr_test:
      - {expr: *firing, eval_time: 35m}

  - name: it is held while the exporter is down, and until a new one has counted for ten minutes
    interval: 1m
    input_series:
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g", instance="old"}'
        values: '0+1x34 stale'
      - series: 'kafka_consumergroup_rebalances_total{kafka_cluster="prod", consumergroup="g", instance="new"}'
        values: '_x55 0x20'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x34 stale _x19 1x20'}
    promql_expr_test:
      - expr: *firing
        eval_time: 54m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 69m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 71m}
