# Sidecars that watch their own group's lag, beside an exporter of the whole cluster and without one. `*firing` lists
# the alerts that fire, with all their labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/consumers.rules.yml]
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.consumers]
tests:
  - name: they do not hide the central exporter's death, and other groups' alerts are held
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x11 stale'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x11 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x60'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits", job="app", tidemark_role="sidecar"}'
        values: '1x60'
    promql_expr_test:
      - expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})'
        eval_time: 7m30s
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: nor that it cannot reach Kafka, which is not also a failing collector
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1 0x12'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1 0x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x12'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits", job="app", tidemark_role="sidecar"}'
        values: '1x12'
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: nor that its collector fails, nor that it sees no topics
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x12'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '0x12'}
      - {series: 'tidemark_visible_topics{kafka_cluster="prod"}', values: '0x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x12'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits", job="app", tidemark_role="sidecar"}'
        values: '1x12'
      - {series: 'tidemark_visible_topics{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '4x12'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", collector="commits", severity="warning"}', value: 1}
          - {labels: '{alertname="TidemarkNoTopicsVisible", kafka_cluster="prod", severity="warning"}', value: 1}

  - name: nor that a broker does not answer it
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x60'}
      - {series: 'tidemark_broker_up{kafka_cluster="prod", broker="2"}', values: '1x11 0x48'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x11 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x60'}
      - series: 'tidemark_broker_up{kafka_cluster="prod", broker="2", job="app", tidemark_role="sidecar"}'
        values: '1x60'
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: their own faults do not fire beside it, even from one that has never reached Kafka
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x12'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1 0x11'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits", job="app", tidemark_role="sidecar"}'
        values: '1 0x11'
      - {series: 'tidemark_kafka_up{job="app", tidemark_role="sidecar", instance="new"}', values: '_ 0x11'}
      - series: 'tidemark_collector_success{job="app", tidemark_role="sidecar", instance="new", collector="commits"}'
        values: '_ 0x11'
    promql_expr_test:
      - {expr: *firing, eval_time: 6m}

  - name: alone on their cluster, they count
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x3 0x7 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="staging", job="tidemark"}', values: '1x20'}
    promql_expr_test:
      - {expr: *firing, eval_time: 3m30s}
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: their role does not reach an alert
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x10'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", job="app", tidemark_role="sidecar"}'
        values: '5000x10'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", job="app", tidemark_role="sidecar"}'
        values: '1x10'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="KafkaHighConsumerLag", kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: what the central exporter declared stands while it is gone
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x3 stale'}
      - {series: 'kafka_consumergroup_lag_limit{kafka_cluster="prod", consumergroup="g"}', values: '9000x3 stale'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="quiet", alert="false"}'
        values: '1x3 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="app", tidemark_role="sidecar"}', values: '1x20'}
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", job="app", tidemark_role="sidecar"}'
        values: '5000x20'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="quiet", topic="t", job="app", tidemark_role="sidecar"}'
        values: '5000x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}
