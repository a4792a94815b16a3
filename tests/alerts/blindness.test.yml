# The alerts on the exporter itself. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 15 s apart, so `1x19` is 20 samples, or five minutes.
rule_files: [../../alerts/*.rules.yml]
evaluation_interval: 15s
group_eval_order:
  [tidemark.blindness, tidemark.consumers, tidemark.groups, tidemark.partitions, tidemark.producers, tidemark.topics,
   tidemark.declared, tidemark.probe]
tests:
  - name: the only exporter is gone for two minutes
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '1x3 stale _x30 1x10'}
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})', eval_time: 2m45s}
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 9m}
    alert_rule_test:
      - eval_time: 3m
        alertname: TidemarkDown
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, severity: critical}
            exp_annotations:
              summary: No exporter reports on this Kafka cluster.
              description: >-
                Prometheus has no Tidemark series for cluster prod, so no alert on its lag or throughput can
                start.
              runbook_url: docs/runbooks/TidemarkDown.md

  - name: one replica of two is down
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka", instance="a"}', values: '1x30'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka", instance="b"}', values: '1x3 stale'}
      - {series: 'up{job="kafka", instance="a"}', values: '1x30'}
      - {series: 'up{job="kafka", instance="b"}', values: '1x3 0x26'}
    promql_expr_test:
      - {expr: *firing, eval_time: 7m}

  - name: a sidecar with clients is down
    interval: 15s
    input_series:
      - {series: 'tidemark_client_reports_total{job="kafka", instance="a", result="accepted"}', values: '5x3 stale'}
      - {series: 'up{job="kafka", instance="a"}', values: '1x3 0x26'}
      - {series: 'up{job="other", instance="a"}', values: '0x30'}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m45s}
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TidemarkDown", job="kafka", severity="warning"}', value: 1}
    alert_rule_test:
      - eval_time: 3m
        alertname: TidemarkDown
        exp_alerts:
          - exp_labels: {job: kafka, severity: warning}
            exp_annotations:
              summary: An exporter cannot be scraped.
              description: >-
                1 of the Tidemark targets of job kafka cannot be scraped, so the errors of the clients that
                report to them go unseen.
              runbook_url: docs/runbooks/TidemarkDown.md

  - name: an exporter has never answered
    interval: 15s
    input_series:
      - {series: 'up{job="tidemark", instance="a"}', values: '0x20'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="TidemarkDown", job="tidemark", severity="warning"}', value: 1}

  - name: an exporter's first scrape comes before it knows its cluster's id
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{job="kafka"}', values: '0 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '_ 1x40'}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: Kafka is unreachable for two minutes, which is not also a failing collector
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '1x3 0x23 1x20'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="offsets"}', values: '1x3 0x23 1x20'}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m45s}
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 8m15s}
    alert_rule_test:
      - eval_time: 3m
        alertname: TidemarkKafkaUnreachable
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, severity: critical}
            exp_annotations:
              summary: Kafka does not answer the exporter.
              description: >-
                No exporter gets metadata from cluster prod. Either Kafka is down, or the network, TLS or the
                login has failed; the exporter's log says which.
              runbook_url: docs/runbooks/TidemarkKafkaUnreachable.md

  - name: one replica of two cannot reach Kafka
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka", instance="a"}', values: '1x30'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka", instance="b"}', values: '0x30'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="offsets", instance="a"}', values: '1x30'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="offsets", instance="b"}', values: '0x30'}
    promql_expr_test:
      - {expr: *firing, eval_time: 7m}

  - name: the exporter restarts during an outage, and does not know the id
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '1x3 0x11 stale'}
      - {series: 'tidemark_kafka_up{job="kafka"}', values: '_x18 0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a new replica with a wrong password does not page
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka", instance="a"}', values: '1x40'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="offsets", instance="a"}', values: '1x40'}
      - {series: 'tidemark_kafka_up{job="kafka"}', values: '_x4 0x36'}
      - {series: 'tidemark_collector_success{job="kafka", collector="offsets"}', values: '_x4 0x36'}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: Kafka has never been reached
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{job="kafka"}', values: '0x20'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", severity="critical"}', value: 1}

  - name: a collector fails for three minutes
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '1x40'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="offsets"}', values: '1x3 0x15 1x20'}
    promql_expr_test:
      - {expr: *firing, eval_time: 3m45s}
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", collector="offsets", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 6m15s}
    alert_rule_test:
      - eval_time: 4m
        alertname: TidemarkCollectorFailing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, collector: offsets, severity: warning}
            exp_annotations:
              summary: Some of a cluster's metrics cannot be collected.
              description: >-
                The offsets collector keeps failing on cluster prod, so some series are missing and their
                alerts cannot start. The exporter's log names the cause and the cure.
              runbook_url: docs/runbooks/TidemarkCollectorFailing.md

  - name: no topic is visible for five minutes
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '1x40'}
      - {series: 'tidemark_visible_topics{kafka_cluster="prod"}', values: '1x3 0x23 1x12'}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m45s}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkNoTopicsVisible", kafka_cluster="prod", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 8m15s}
    alert_rule_test:
      - eval_time: 6m
        alertname: TidemarkNoTopicsVisible
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, severity: warning}
            exp_annotations:
              summary: The exporter sees no topics.
              description: >-
                Cluster prod shows the exporter no topics. Kafka answers like that when the user lacks the
                right to Describe them.
              runbook_url: docs/runbooks/TidemarkNoTopicsVisible.md

  - name: none of them resolves because the exporter has gone
    interval: 15s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="kafka"}', values: '1x23 0x11 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="offsets"}', values: '0x35 stale'}
      - {series: 'tidemark_visible_topics{kafka_cluster="prod"}', values: '0x23 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", collector="offsets", severity="warning"}', value: 1}
          - {labels: '{alertname="TidemarkNoTopicsVisible", kafka_cluster="prod", severity="warning"}', value: 1}
