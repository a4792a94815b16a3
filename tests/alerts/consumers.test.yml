# KafkaHighConsumerLag. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are 15 s apart, so `1x19` is 20 samples, or five minutes.
rule_files: [../../alerts/blindness.rules.yml, ../../alerts/consumers.rules.yml]
evaluation_interval: 15s
group_eval_order: [tidemark.blindness, tidemark.consumers]
tests:
  - name: 1,001 records fire at five minutes and not before
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '1001x40'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '1x40'}
    promql_expr_test:
      - {expr: &firing 'count without (alertname, alertstate) (ALERTS{alertname="KafkaHighConsumerLag", alertstate="firing"})', eval_time: 4m45s}
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaHighConsumerLag
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: critical}
            exp_annotations:
              summary: A consumer group has fallen behind.
              description: >-
                Group g has 1.001k unread records on topic t of cluster prod, which is over its limit.
              runbook_url: docs/runbooks/KafkaHighConsumerLag.md

  - name: 1,000 records are silent
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '1000x40'
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: a backlog that dips starts its five minutes again
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x17 900 5000x30'
    promql_expr_test:
      - {expr: *firing, eval_time: 9m30s}
      - expr: *firing
        eval_time: 9m45s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: it resolves a minute after the backlog has gone
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 0x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 6m45s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 7m15s}

  - name: max_lag raises the limit
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '50000x23 50001x30'
      - {series: 'kafka_consumergroup_lag_limit{kafka_cluster="prod", consumergroup="g"}', values: '50000x60'}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m45s}
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: max_lag lowers the limit
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '11x30'
      - {series: 'kafka_consumergroup_lag_limit{kafka_cluster="prod", consumergroup="g"}', values: '10x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: max_lag_time alone is judged in records until time lag is exported
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x60'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '3600x60'}
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '_x24 10x36'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 8m}

  - name: max_lag holds beside max_lag_time
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x30'
      - {series: 'kafka_consumergroup_lag_limit_seconds{kafka_cluster="prod", consumergroup="g"}', values: '3600x30'}
      - series: 'kafka_consumergroup_lag_seconds{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x30'
      - {series: 'kafka_consumergroup_lag_limit{kafka_cluster="prod", consumergroup="g"}', values: '2000x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: alert = false silences a group
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x40'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x40'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '1x40'
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: alert = false ends an alert that fires
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x60'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '_x24 1x36'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 7m30s}

  - name: an entry's labels reach the alert of each of its topics
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="a"}'
        values: '5000x30'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="b"}'
        values: '0x3 4000x26'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="c"}'
        values: '0x3 3000x26'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="d"}'
        values: '0x30'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", squad="red"}'
        values: '1x30'
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="a", severity="critical", team="todo", squad="red"}', value: 1}
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="b", severity="critical", team="todo", squad="red"}', value: 1}
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="c", severity="critical", team="todo", squad="red"}', value: 1}

  - name: an alert keeps its labels through an upgrade of the exporter
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x70'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", version="1"}'
        values: '1x31 stale'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", version="2"}'
        values: '_x32 1x38'
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", version="1"}', value: 1}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", version="1"}', value: 1}

  - name: changed labels reach the next alert
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x20 0x6 5000x42'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="old"}'
        values: '1x23 stale'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="new"}'
        values: '_x24 1x46'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="old"}', value: 1}
      - expr: *firing
        eval_time: 12m30s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="new"}', value: 1}

  - name: an undeclared group without members warns and does not page
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x40'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x40'}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m45s}
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaHighConsumerLag
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, topic: t, severity: warning}
            exp_annotations:
              summary: A consumer group without members has a backlog.
              description: >-
                Group g has no members and 5k unread records on topic t of cluster prod. It has stopped, or
                commits without joining.
              runbook_url: docs/runbooks/KafkaHighConsumerLag.md

  - name: nor does one whose members have just left
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '0x7 5000x50'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '3x7 0x50'}
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: a declared group without members pages
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x30'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x30'}
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true"}'
        values: '1x30'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: an undeclared group whose members keep crashing pages
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x40'
      - series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}'
        values: '1 0x6 1 0x6 1 0x6 1 0x6 1 0x6'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 9m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: replicas give one alert with the same labels, and do not add up
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="a", pod="a"}'
        values: '600x23 1500x30'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="a", pod="a"}'
        values: '1x60'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="b", pod="b"}'
        values: '600x23 1500x30'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="b", pod="b"}'
        values: '1x60'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="c", pod="c"}'
        values: '600x23 1500x30'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", instance="c", pod="c"}'
        values: '1x60'
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: sidecars' partitions are summed, and one that two of them claim counts once
    interval: 15s
    input_series:
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="0", source="client", instance="a"}'
        values: '400x23 700x30'
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="1", source="client", instance="b"}'
        values: '400x60'
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="1", source="client", instance="c"}'
        values: '400x60'
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: the cluster's figure wins over the sidecars'
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '10x30'
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="0", source="client", instance="a"}'
        values: '5000x30'
    promql_expr_test:
      - {expr: *firing, eval_time: 6m}

  - name: a restart of the exporter does not restart the five minutes
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="old"}'
        values: '5000x9 stale'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t", instance="new"}'
        values: '_x13 5000x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: one leader hangs while it fires
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 stale _x95 5000x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x140'
      - {series: 'tidemark_broker_up{kafka_cluster="prod", broker="2"}', values: '1x23 0x95 1x20'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x140'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x140'}
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 32m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical", team="todo"}', value: 1}

  - name: collection fails for five minutes while it fires, and a blindness alert fires
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 stale _x19 5000x20'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x64'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x23 0x19 1x20'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m45s
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: 'count by (alertname) (ALERTS{alertname=~"Tidemark.*", alertstate="firing"})'
        eval_time: 10m45s
        exp_samples:
          - {labels: '{alertname="TidemarkCollectorFailing"}', value: 1}
      - expr: *firing
        eval_time: 13m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: the exporter is down for an hour while it fires on two topics
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="a"}'
        values: '5000x23 stale _x239 5000x20'
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="b"}'
        values: '4000x23 stale _x239 4000x20'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}'
        values: '1x23 stale _x239 1x20'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x23 stale _x239 1x20'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}'
        values: '1x23 stale _x239 1x20'
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="a", severity="critical", team="todo"}', value: 1}
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="b", severity="critical", team="todo"}', value: 1}
      - expr: *firing
        eval_time: 68m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="a", severity="critical", team="todo"}', value: 1}
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="b", severity="critical", team="todo"}', value: 1}

  - name: a sidecar's partial figure does not end it while a leader hangs
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 stale'
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="0", source="client", instance="a"}'
        values: '10x120'
      - {series: 'tidemark_broker_up{kafka_cluster="prod", broker="2"}', values: '1x23 0x96'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x120'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x120'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 29m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: sidecars do not page for a silenced group when the central exporter dies
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x7 stale'
      - series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}'
        values: '1x7 stale'
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="0", source="client", instance="a"}'
        values: '5000x120'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x7 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x7 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 12m}
      - {expr: *firing, eval_time: 29m}

  - name: it is held when the exporter dies after a collector has failed all along
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x23 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '0x23 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 40m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: one sidecar of two cannot be scraped
    interval: 15s
    input_series:
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="0", source="client", instance="a"}'
        values: '5000x23 stale'
      - series: 'kafka_consumer_lag{kafka_cluster="prod", consumergroup="g", topic="t", partition="1", source="client", instance="b"}'
        values: '10x80'
      - {series: 'up{instance="a"}', values: '1x23 0x56'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}

  - name: a warning is held as a warning
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 stale'
      - {series: 'kafka_consumergroup_members{kafka_cluster="prod", consumergroup="g"}', values: '0x23 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="warning"}', value: 1}

  - name: a deleted group resolves after 15 minutes
    interval: 15s
    input_series:
      - series: 'kafka_consumergroup_backlog_records{kafka_cluster="prod", consumergroup="g", topic="t"}'
        values: '5000x23 stale'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="tidemark"}', values: '1x120'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="commits"}', values: '1x120'}
    promql_expr_test:
      - expr: *firing
        eval_time: 21m
        exp_samples:
          - {labels: '{kafka_cluster="prod", consumergroup="g", topic="t", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 24m}
