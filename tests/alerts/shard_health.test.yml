# The alerts on an exporter that has shards or several clusters. `*firing` lists the alerts that fire, with all their
# labels.
#
# Samples and evaluations are 30 s apart, so `1x9` is 10 samples, or five minutes.
rule_files:
  - ../../alerts/blindness.rules.yml
evaluation_interval: 30s
group_eval_order: [tidemark.blindness]
tests:
  - name: a shard is gone for four minutes, and returns
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x22'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x22'}
      - series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}'
        values: '1x1 stale _x12 1x7'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x1 stale _x12 1x7'}
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertstate="firing"})', eval_time: 4m30s}
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
      - {expr: *firing, eval_time: 8m30s}
    alert_rule_test:
      - eval_time: 5m
        alertname: TidemarkShardMissing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, severity: critical}
            exp_annotations:
              summary: A part of the cluster is not watched.
              description: >-
                A shard of the exporter for cluster prod is gone or does not reach Kafka, or the shards disagree on
                their number. No alert on the groups and topics that are left out can start.
              runbook_url: docs/runbooks/TidemarkShardMissing.md

  - name: a shard has never started, and two replicas of another do not make up for it
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="0", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x8'}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m30s}
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a shard does not reach Kafka, which is neither an unreachable cluster nor a failing collector
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x12'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x1 0x10'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", instance="a", collector="commits"}', values: '1x12'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", instance="b", collector="commits"}'
        values: '1x1 0x10'
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a shard has never reached Kafka, and does not know the id
    interval: 30s
    input_series:
      - series: 'tidemark_shard_info{kafka_cluster="prod", job="k", instance="a", shard="0", shards="2"}'
        values: '1x8'
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="k", instance="a"}', values: '1x8'}
      - {series: 'tidemark_shard_info{job="k", instance="b", shard="1", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{job="k", instance="b"}', values: '0x8'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: no shard reaches Kafka, and then all are gone
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x13 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x1 0x11 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x13 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x1 0x11 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="prod", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: it does not resolve because the last shard has gone too
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x9 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x9 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkDown", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a replica of the shard stands in
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x12'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x1 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x1 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="c", shard="1", shards="2"}', values: '1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="c"}', values: '1x12'}
    promql_expr_test:
      - {expr: *firing, eval_time: 6m}
      - {expr: 'cluster:tidemark_sight:lost', eval_time: 6m}

  - name: an exporter without shards stands in, and a sidecar does not
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x18'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x18'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x9 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="c", tidemark_role="sidecar"}', values: '1x18'}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m30s}
      - expr: *firing
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: restarts that follow each other for four minutes are silent
    interval: 30s
    input_series:
      - series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}'
        values: '1x1 stale 1 stale 1 stale 1 stale 1x4'
      - series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}'
        values: '1x1 stale 1 stale 1 stale 1 stale 1x4'
      - series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}'
        values: '1x2 stale 1 stale 1 stale 1 stale 1x3'
      - series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}'
        values: '1x2 stale 1 stale 1 stale 1 stale 1x3'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - {expr: *firing, eval_time: 4m30s}

  - name: three shards become two
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="3"}', values: '1x5 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x5 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="3"}', values: '1x3 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x3 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="c", shard="2", shards="3"}', values: '1x1 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="c"}', values: '1x1 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="d", shard="0", shards="2"}', values: '_x6 1x10'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="d"}', values: '_x6 1x10'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="e", shard="1", shards="2"}', values: '_x4 1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="e"}', values: '_x4 1x12'}
    promql_expr_test:
      - expr: cluster:tidemark_sight:lost
        eval_time: 2m
        exp_samples: [{labels: 'cluster:tidemark_sight:lost{kafka_cluster="prod"}', value: 1}]
      - {expr: *firing, eval_time: 4m}
      - {expr: *firing, eval_time: 8m}
      - {expr: 'cluster:tidemark_sight:lost', eval_time: 8m}

  - name: a change from two shards to three stops half way
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x12'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x12'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x1 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="3"}', values: '_x2 1x10'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x12'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="c", shard="2", shards="3"}', values: '_x2 1x10'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="c"}', values: '_x2 1x10'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: the shards give way to one exporter
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x1 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x1 stale'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x3 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x3 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="c"}', values: '_x2 1x10'}
    promql_expr_test:
      - {expr: *firing, eval_time: 6m}
      - {expr: 'cluster:tidemark_sight:lost', eval_time: 6m}

  - name: a target has its old and its new number at once
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="3"}', values: '1x8'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", instance="a", collector="commits"}', values: '0x8'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", severity="warning", collector="commits"}', value: 1}

  - name: one shard's failing collector and empty list are not hidden, and do not resolve when it dies
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x24'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x24'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x11 stale'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x11 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", instance="a", collector="commits"}', values: '1x24'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", instance="b", collector="commits"}'
        values: '0x11 stale'
      - {series: 'tidemark_visible_topics{kafka_cluster="prod", instance="a"}', values: '9x24'}
      - {series: 'tidemark_visible_topics{kafka_cluster="prod", instance="b"}', values: '0x11 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", severity="warning", collector="commits"}', value: 1}
          - {labels: '{alertname="TidemarkNoTopicsVisible", kafka_cluster="prod", severity="warning"}', value: 1}
      - expr: *firing
        eval_time: 12m
        exp_samples:
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", severity="warning", collector="commits"}', value: 1}
          - {labels: '{alertname="TidemarkNoTopicsVisible", kafka_cluster="prod", severity="warning"}', value: 1}
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}

  - name: a collector fails on one of a shard's two replicas
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="c", shard="1", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="c"}', values: '1x8'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", instance="a", collector="commits"}', values: '1x8'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", instance="b", collector="commits"}', values: '0x8'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", instance="c", collector="commits"}', values: '1x8'}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}

  - name: sight is lost when one shard cannot reach a broker
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x4'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x4'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x4'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '1x4'}
      - {series: 'tidemark_broker_up{kafka_cluster="prod", instance="a", broker="1"}', values: '1x4'}
      - {series: 'tidemark_broker_up{kafka_cluster="prod", instance="b", broker="1"}', values: '1x1 0x2'}
    promql_expr_test:
      - {expr: 'cluster:tidemark_sight:lost', eval_time: 30s}
      - expr: cluster:tidemark_sight:lost
        eval_time: 2m
        exp_samples: [{labels: 'cluster:tidemark_sight:lost{kafka_cluster="prod"}', value: 1}]

  - name: of three clusters in one process, one is unreachable and one has a failing collector
    interval: 30s
    input_series:
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", job="k", instance="a"}', values: '1x10'}
      - {series: 'tidemark_kafka_up{kafka_cluster="dev", job="k", instance="a"}', values: '1x1 0x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="test", job="k", instance="a"}', values: '1x10'}
      - series: 'tidemark_collector_success{kafka_cluster="prod", job="k", instance="a", collector="commits"}'
        values: '0x10'
      - series: 'tidemark_collector_success{kafka_cluster="dev", job="k", instance="a", collector="commits"}'
        values: '1x1 0x8'
      - series: 'tidemark_collector_success{kafka_cluster="test", job="k", instance="a", collector="commits"}'
        values: '1x10'
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="TidemarkCollectorFailing", kafka_cluster="prod", severity="warning", collector="commits"}', value: 1}
          - {labels: '{alertname="TidemarkKafkaUnreachable", kafka_cluster="dev", severity="critical"}', value: 1}

  - name: a shard reaches one of its two clusters
    interval: 30s
    input_series:
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="a", shard="0", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="a"}', values: '1x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="prod", instance="b", shard="1", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="prod", instance="b"}', values: '0x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="dev", instance="a", shard="0", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="dev", instance="a"}', values: '1x8'}
      - {series: 'tidemark_shard_info{kafka_cluster="dev", instance="b", shard="1", shards="2"}', values: '1x8'}
      - {series: 'tidemark_kafka_up{kafka_cluster="dev", instance="b"}', values: '1x8'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="TidemarkShardMissing", kafka_cluster="prod", severity="critical"}', value: 1}
