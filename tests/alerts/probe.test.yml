# KafkaProbeFailing, and the alerts that pass over the probe. `*firing` lists the alerts that fire, with all their
# labels.
#
# Samples and evaluations are 30 s apart, so `0+30x9` is five minutes of one record a second.
rule_files:
  - ../../alerts/blindness.rules.yml
  - ../../alerts/probe.rules.yml
  - ../../alerts/producers.rules.yml
  - ../../alerts/topics.rules.yml
evaluation_interval: 30s
group_eval_order: [tidemark.blindness, tidemark.probe, tidemark.producers, tidemark.topics]
tests:
  - name: one failing broker fires at five minutes, and ends three minutes after its last failure
    interval: 30s
    input_series:
      - {series: &delivered 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="delivered"}', values: '0x20 30+30x9'}
      - {series: &failed 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="failed"}', values: '0+30x20 600x9'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="2", result="delivered"}', values: '0+30x30'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="2", result="failed"}', values: '0x30'}
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})', eval_time: 5m}
      - expr: *firing
        eval_time: 5m30s
        exp_samples: &one
          - {labels: '{alertname="KafkaProbeFailing", kafka_cluster="prod", broker="1", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 12m30s, exp_samples: *one}
      - {expr: *firing, eval_time: 13m}
    alert_rule_test:
      - eval_time: 5m30s
        alertname: KafkaProbeFailing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "1", severity: critical}
            exp_annotations:
              summary: Records do not get through a broker.
              description: 100% of the probe's records through broker 1 of cluster prod cannot be written, or do not come back.
              runbook_url: docs/runbooks/KafkaProbeFailing.md

  - name: lost records just over 1% fire, whatever the duplicates
    interval: 30s
    input_series:
      - {series: *delivered, values: '0+989x12'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="lost"}', values: '0+11x12'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="duplicate"}', values: '0+500x12'}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m30s, exp_samples: *one}

  - name: just under 1% is silent, and duplicates are no failures
    interval: 30s
    input_series:
      - {series: *delivered, values: '0+991x12'}
      - {series: *failed, values: '0+9x12'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="duplicate"}', values: '0+500x12'}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 6m}

  - name: a rolling restart in which each broker fails for three minutes is silent
    interval: 30s
    input_series:
      - {series: *delivered, values: '0x6 30+30x19'}
      - {series: *failed, values: '0+30x6 180x19'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="2", result="delivered"}', values: '0+30x6 180x5 210+30x13'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="2", result="failed"}', values: '0x6 30+30x5 180x13'}
      # This one leaves the metadata while it fails.
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="3", result="delivered"}', values: '0+30x12 360x5 stale'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="3", result="failed"}', values: '0x12 30+30x5 stale'}
    promql_expr_test:
      - {expr: &ever 'count by (alertname) (present_over_time(ALERTS{alertname=~"Kafka.*", alertstate="firing"}[1h]))', eval_time: 20m}
      - expr: count(present_over_time(ALERTS{alertstate="pending"}[1h]))
        eval_time: 20m
        exp_samples: [{labels: '{}', value: 3}]

  - name: replicas give one alert, on the ratio of their sums
    interval: 30s
    input_series:
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="delivered", instance="a"}', values: '0+30x12'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="failed", instance="a"}', values: '0x12'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="delivered", instance="b"}', values: '0x12'}
      - {series: 'kafka_probe_records_total{kafka_cluster="prod", broker="1", result="failed", instance="b"}', values: '0+30x12'}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m30s, exp_samples: *one}
      - expr: sum(broker:kafka_probe_records_failed:ratio)
        eval_time: 5m30s
        exp_samples: [{labels: '{}', value: 0.5}]

  - name: a restart of the exporter neither delays nor ends it
    interval: 30s
    input_series:
      - {series: *delivered, values: '0x4 stale 0x8 stale 0x8'}
      - {series: *failed, values: '0+30x4 stale 0+30x8 stale 0+30x8'}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m30s, exp_samples: *one}
      - {expr: *firing, eval_time: 9m, exp_samples: *one}
      - {expr: *firing, eval_time: 11m, exp_samples: *one}

  - name: it is held for 15 minutes after the broker leaves
    interval: 30s
    input_series:
      - {series: *failed, values: '0+30x12 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 23m30s, exp_samples: *one}
      - {expr: *firing, eval_time: 24m}

  - name: it is held while the exporter is gone
    interval: 30s
    input_series:
      - {series: *failed, values: '0+30x12 stale'}
      - {series: &up 'tidemark_kafka_up{kafka_cluster="prod"}', values: '1x12 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 40m, exp_samples: *one}

  - name: it is held while the probe cannot run
    interval: 30s
    input_series:
      - {series: *failed, values: '0+30x12 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="probe"}', values: '1x12 0x70'}
    promql_expr_test:
      - {expr: *firing, eval_time: 40m, exp_samples: *one}

  - name: an unreachable cluster does not start it, then or after the recovery
    interval: 30s
    input_series:
      - {series: *delivered, values: '0x20 30+30x19'}
      - {series: *failed, values: '0+30x20 600x19'}
      - {series: *up, values: '1 0x19 1x19'}
    promql_expr_test:
      - {expr: *ever, eval_time: 20m}

  - name: an unreachable cluster does not end it
    interval: 30s
    input_series:
      - {series: *failed, values: '0+30x30'}
      - {series: *up, values: '1x12 0x17'}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: *one}

  - name: the alerts on producers pass over the probe's alone
    interval: 30s
    input_series:
      - {series: 'kafka_producer_record_error_rate{application="tidemark", client_id="tidemark-probe", topic="p"}', values: '1x8'}
      - {series: 'kafka_producer_queued_records{application="tidemark", client_id="tidemark-probe"}', values: '1+30x8'}
      - {series: 'kafka_producer_record_error_rate{application="a", client_id="c", topic="t"}', values: '1x8'}
      - {series: 'kafka_producer_queued_records{application="a", client_id="c"}', values: '1+30x8'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
          - {labels: '{alertname="KafkaProducerStalled", application="a", client_id="c", severity="critical"}', value: 1}

  - name: the probe's topic has no low throughput when the probe goes, under either name
    interval: 1m
    input_series:
      - {series: 'kafka_topic_messages_in_per_sec{topic="tidemark-probe"}', values: '6x49 0x80'}
      - {series: 'kafka_topic_messages_in_per_sec{topic="canary"}', values: '6x49 0x80'}
      - {series: 'kafka_producer_record_send_rate{application="tidemark", client_id="tidemark-probe", topic="canary"}', values: '6x49 stale'}
      - {series: 'kafka_topic_messages_in_per_sec{topic="t"}', values: '6x49 0x80'}
    promql_expr_test:
      - expr: group by (alertname, topic) (present_over_time(ALERTS[3h]))
        eval_time: 130m
        exp_samples: [{labels: '{alertname="KafkaLowThroughput", topic="t"}', value: 1}]
