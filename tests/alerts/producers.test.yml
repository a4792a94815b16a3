# KafkaHighErrorRate and KafkaProducerStalled. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 15 s apart, so `1x19` is 20 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/producers.rules.yml]
evaluation_interval: 15s
group_eval_order: [tidemark.blindness, tidemark.producers]
tests:
  - name: just over 1% fires at two minutes and not before
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '989x20'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '11x20'
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})', eval_time: 1m45s}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: KafkaHighErrorRate
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, application: a, client_id: c, topic: t, severity: critical}
            exp_annotations:
              summary: A producer is losing records.
              description: >-
                1.1% of the records that a (c) sends to topic t of cluster prod fail for good.
              runbook_url: docs/runbooks/KafkaHighErrorRate.md

  - name: exactly 1% of sent plus failed is silent
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '99x20'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '1x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}

  - name: an idle producer is silent
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x20'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}

  - name: it fires when nothing succeeds
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x20'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '5x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: it fires when there is no series of successes
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '5x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: it resolves a minute after the failures end
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '90x30'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '10x11 0x18'
    promql_expr_test:
      - expr: *firing
        eval_time: 3m45s
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 4m15s}

  - name: one record every three minutes, and all fail
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x120'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7'
      - series: 'kafka_producer_records_sent_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x120'
      - series: 'kafka_producer_records_failed_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '1x11 2x11 3x11 4x11 5x11 6x11 7x11 8x11 9x11 10x11'
    promql_expr_test:
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 14m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 20m30s
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: one record every three minutes, and one fails
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x11 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7 0.0167x3 0x7'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x23 0.0167x3 0x60'
      - series: 'kafka_producer_records_sent_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '1x11 2x23 3x11 4x11 5x30'
      - series: 'kafka_producer_records_failed_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x23 1x66'
    promql_expr_test:
      - {expr: *firing, eval_time: 8m30s}
      - {expr: *firing, eval_time: 12m}

  - name: one failure and then nothing is silent
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x90'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x43 0.0167x3 0x40'
      - series: 'kafka_producer_records_sent_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '7x90'
      - series: 'kafka_producer_records_failed_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x43 1x46'
    promql_expr_test:
      - {expr: *firing, eval_time: 13m30s}
      - {expr: *firing, eval_time: 18m}

  - name: sidecars are added up into one alert
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="x"}'
        values: '1000x40'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="x"}'
        values: '0x40'
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="y"}'
        values: '10x40'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="y"}'
        values: '5x15 20x24'
    promql_expr_test:
      - {expr: *firing, eval_time: 3m45s}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: a sidecar that cannot count failures does not dilute them
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="x"}'
        values: '100000x20'
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="y"}'
        values: '90x20'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="y"}'
        values: '10x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: it is held while the exporter is down
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '90x11 stale'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '10x11 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x11 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x11 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: it is held while its sidecar cannot be scraped
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t", instance="x"}'
        values: '10x11 stale'
      - series: 'kafka_client_instances{kafka_cluster="prod", application="a", client_id="c", instance="x"}'
        values: '1x11 stale'
      - {series: 'up{instance="x"}', values: '1x11 0x150'}
    promql_expr_test:
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}

  - name: two stragglers after a million successes are silent
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '1000x67 0x80'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x87 0.03x3 0x56'
      - series: 'kafka_producer_records_sent_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0+15000x67 1005000x80'
      - series: 'kafka_producer_records_failed_total{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x87 2x60'
    promql_expr_test:
      - {expr: *firing, eval_time: 30m}
      - {expr: *firing, eval_time: 31m30s}

  - name: a producer that has gone resolves after 15 minutes
    interval: 15s
    input_series:
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '90x11 stale'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '10x11 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x100'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x100'}
    promql_expr_test:
      - expr: *firing
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="a", client_id="c", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 21m}

  - name: a queue that grows while nothing is delivered fires after two minutes
    interval: 15s
    input_series:
      - series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}'
        values: '0x3 1500+1500x20'
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '100x3 0x20'
      - series: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x24'
    promql_expr_test:
      - {expr: *firing, eval_time: 2m45s}
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="KafkaProducerStalled", kafka_cluster="prod", application="a", client_id="c", severity="critical"}', value: 1}
    alert_rule_test:
      - eval_time: 3m
        alertname: KafkaProducerStalled
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, application: a, client_id: c, severity: critical}
            exp_annotations:
              summary: A producer's queue grows and nothing is delivered.
              description: >-
                a (c) has 13.5k records waiting for cluster prod, and delivers none. They will fail when their
                delivery timeout ends.
              runbook_url: docs/runbooks/KafkaProducerStalled.md

  - name: a queue that grows while records are delivered is silent
    interval: 15s
    input_series:
      - series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}'
        values: '0+100x30'
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '1x30'
    promql_expr_test:
      - {expr: *firing, eval_time: 7m}

  - name: a queue that is full at its first scrape fires
    interval: 15s
    input_series:
      - series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}'
        values: '100000x20'
    promql_expr_test:
      - {expr: *firing, eval_time: 1m45s}
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="KafkaProducerStalled", kafka_cluster="prod", application="a", client_id="c", severity="critical"}', value: 1}

  - name: a queue that has not grown is silent when traffic ends
    interval: 15s
    input_series:
      - {series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}', values: '1x80'}
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '5x47 0x32'
    promql_expr_test:
      - {expr: *firing, eval_time: 19m}

  - name: an empty queue is silent
    interval: 15s
    input_series:
      - {series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}', values: '0x30'}
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x30'
    promql_expr_test:
      - {expr: *firing, eval_time: 7m}

  - name: a full queue goes on firing until records are delivered
    interval: 15s
    input_series:
      - series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}'
        values: '0 100000x119 0x20'
      - series: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="a", client_id="c", topic="t"}'
        values: '0x119 50x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="KafkaProducerStalled", kafka_cluster="prod", application="a", client_id="c", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 31m30s}

  - name: a stall is held while the exporter is down
    interval: 15s
    input_series:
      - series: 'kafka_producer_queued_records{kafka_cluster="prod", application="a", client_id="c"}'
        values: '0+100x11 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x11 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x11 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KafkaProducerStalled", kafka_cluster="prod", application="a", client_id="c", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="KafkaProducerStalled", kafka_cluster="prod", application="a", client_id="c", severity="critical"}', value: 1}
