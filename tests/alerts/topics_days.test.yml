# KafkaLowThroughput over many hours, and at another evaluation interval.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/topics.rules.yml]
evaluation_interval: 1m
group_eval_order: [tidemark.blindness, tidemark.topics]
tests:
  - name: traffic halves slowly through a night
    interval: 5m
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x12 100-0.55x96'}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertname="KafkaLowThroughput"}[9h])', eval_time: 9h}

  - name: a burst every eight hours does not freeze the baseline
    interval: 5m
    input_series:
      - series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}'
        values: '1000x11 100x94 900 100x94 900 100x94 900 100x20'
    promql_expr_test:
      - expr: &firing 'count without (alertname, alertstate) (ALERTS{alertname="KafkaLowThroughput", alertstate="firing"})'
        eval_time: 22h
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 25h30m}

  - name: after a day, the new level is normal
    interval: 5m
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '100x11 10x300'}
    promql_expr_test:
      - expr: *firing
        eval_time: 23h
        exp_samples:
          - {labels: '{kafka_cluster="prod", topic="t", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 25h}
