# KafkaLowThroughput. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 15 s apart, so `1x19` is 20 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/topics.rules.yml]
evaluation_interval: 15s
group_eval_order: [tidemark.blindness, tidemark.topics]
tests:
  - name: just under half fires at five minutes and not before
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x239 49x30'}
    promql_expr_test:
      - {expr: &firing 'count without (alertname, alertstate) (ALERTS{alertname="KafkaLowThroughput", alertstate="firing"})', eval_time: 64m45s}
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
    alert_rule_test:
      - eval_time: 65m
        alertname: KafkaLowThroughput
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, severity: warning}
            exp_annotations:
              summary: A topic receives far less than usual.
              description: >-
                Topic t of cluster prod receives 49% of its usual rate.
              runbook_url: docs/runbooks/KafkaLowThroughput.md

  - name: exactly half is silent
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x240 50x40'}
    promql_expr_test:
      - {expr: *firing, eval_time: 69m}

  - name: 44 minutes of samples are no baseline
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x171 0x3 stale'}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="KafkaLowThroughput"}', eval_time: 43m30s}

  - name: 46 minutes of samples are
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x183 0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 51m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: a topic under one record a second is silent
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '0.99x239 0x40'}
    promql_expr_test:
      - {expr: *firing, eval_time: 69m}

  - name: a topic at one record a second is not
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '1x239 0x40'}
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: a 12-partition topic that was always idle is silent
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '0x300'}
      - {series: 'kafka_topic_partitions{kafka_cluster="prod", topic="t"}', values: '12x300'}
    promql_expr_test:
      - {expr: *firing, eval_time: 70m}

  - name: Kafka's internal topics are silent
    interval: 15s
    input_series:
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="__consumer_offsets"}'
        values: '100x240 0x40'
    promql_expr_test:
      - {expr: *firing, eval_time: 69m}

  - name: 100 records a second, then none for three hours
    interval: 15s
    input_series:
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}'
        values: '100x240 75 50 25 0x716 25 50 75 100x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 65m30s}
      - expr: *firing
        eval_time: 66m15s
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 2h30m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 4h
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 4h2m}

  - name: the outage returns ten minutes after recovery
    interval: 15s
    input_series:
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}'
        values: '100x240 0x479 100x39 0x40'
    promql_expr_test:
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 3h9m}
      - expr: *firing
        eval_time: 3h15m15s
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: a 35-minute batch at ten times the expected_rate ends
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x240 1000x139 100x80'}
      - {series: 'kafka_topic_expected_messages_per_second{kafka_cluster="prod", topic="t"}', values: '100x470'}
    promql_expr_test:
      - {expr: *firing, eval_time: 101m}
      - {expr: *firing, eval_time: 110m}

  - name: the same batch is a drop without an expected_rate
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x240 1000x139 100x80'}
    promql_expr_test:
      - expr: *firing
        eval_time: 101m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: an expected_rate that was never reached is no baseline
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '10x300'}
      - {series: 'kafka_topic_expected_messages_per_second{kafka_cluster="prod", topic="t"}', values: '100x300'}
    promql_expr_test:
      - {expr: *firing, eval_time: 70m}

  - name: a 10-minute load test at ten times the rate ends
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x240 1000x39 100x80'}
    promql_expr_test:
      - {expr: *firing, eval_time: 76m}
      - {expr: *firing, eval_time: 85m}

  - name: production stops while staging has the same topic
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x240 0x40'}
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="staging", topic="t"}', values: '100x280'}
    promql_expr_test:
      - expr: *firing
        eval_time: 66m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: replicas give one alert, and a new one's noisy first rate does not end it
    interval: 15s
    input_series:
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t", instance="a"}'
        values: '100x240 10x60'
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t", instance="b"}'
        values: '100x240 10x60'
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t", instance="c"}'
        values: '_x270 90 60 10x28'
    promql_expr_test:
      - expr: *firing
        eval_time: 65m15s
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 67m45s
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 69m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: it is held while the exporter is down, and the baseline too
    interval: 15s
    input_series:
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}'
        values: '100x240 0x27 stale _x479 0x20'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x268 stale _x479 1x20'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}'
        values: '1x268 stale _x479 1x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 75m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 3h10m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}

  - name: a deleted topic resolves after 15 minutes
    interval: 15s
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x240 0x27 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x360'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x360'}
    promql_expr_test:
      - expr: *firing
        eval_time: 82m
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 85m}
