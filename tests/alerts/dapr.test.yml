# The optional rules for Dapr, with the alerts that read what they record. `*firing` lists the alerts that fire, with
# all their labels.
#
# Samples and evaluations are 15 s apart, so `0+150x19` is five minutes of ten records a second.
rule_files:
  - ../../alerts/optional/dapr.rules.yml
  - ../../alerts/blindness.rules.yml
  - ../../alerts/producers.rules.yml
  - ../../alerts/topics.rules.yml
  - ../../alerts/declared.rules.yml
evaluation_interval: 15s
group_eval_order: [tidemark.dapr, tidemark.blindness, tidemark.producers, tidemark.topics, tidemark.declared]
tests:
  - name: a sidecar's series become the documented names
    interval: 15s
    input_series:
      - series: &sent 'dapr_component_pubsub_egress_count{kafka_cluster="prod", job="dapr", instance="a", namespace="todo", app_id="api", component="events", topic="t", success="true"}'
        values: '0+150x8'
      - series: 'dapr_component_pubsub_egress_latencies_sum{kafka_cluster="prod", job="dapr", instance="a", namespace="todo", app_id="api", component="events", topic="t", success="true"}'
        values: '0+600x8'
      - series: 'dapr_component_pubsub_egress_latencies_count{kafka_cluster="prod", job="dapr", instance="a", namespace="todo", app_id="api", component="events", topic="t", success="true"}'
        values: '0+150x8'
    promql_expr_test:
      - expr: '{__name__=~"kafka_.*"}'
        eval_time: 2m
        exp_samples:
          - {labels: 'kafka_producer_records_sent_total{kafka_cluster="prod", application="api", client_id="dapr/events", topic="t", instance="a"}', value: 1200}
          - {labels: 'kafka_producer_records_failed_total{kafka_cluster="prod", application="api", client_id="dapr/events", topic="t", instance="a"}', value: 0}
          - {labels: 'kafka_producer_record_send_rate{kafka_cluster="prod", application="api", client_id="dapr/events", topic="t"}', value: 10}
          - {labels: 'kafka_producer_record_error_rate{kafka_cluster="prod", application="api", client_id="dapr/events", topic="t"}', value: 0}
          - {labels: 'kafka_producer_request_latency_avg{kafka_cluster="prod", application="api", client_id="dapr/events"}', value: 4}
          - {labels: 'kafka_client_instances{kafka_cluster="prod", application="api", client_id="dapr/events", type="producer", source="dapr"}', value: 1}

  - name: an idle sidecar has rates of 0 and no latency
    interval: 15s
    input_series:
      - {series: *sent, values: '5x8'}
      - {series: 'dapr_component_pubsub_egress_latencies_sum{kafka_cluster="prod", app_id="api", component="events", success="true"}', values: '20x8'}
      - {series: 'dapr_component_pubsub_egress_latencies_count{kafka_cluster="prod", app_id="api", component="events", success="true"}', values: '5x8'}
    promql_expr_test:
      - {expr: &rate 'sum(kafka_producer_record_send_rate)', eval_time: 2m, exp_samples: [{labels: '{}', value: 0}]}
      - {expr: kafka_producer_request_latency_avg, eval_time: 2m}

  - name: just over 1% pages at two minutes, and recovers
    interval: 15s
    input_series:
      - {series: *sent, values: '0+989x30'}
      - series: &failed 'dapr_component_pubsub_egress_count{kafka_cluster="prod", job="dapr", instance="a", namespace="todo", app_id="api", component="events", topic="t", success="false"}'
        values: '0+11x12 132x17'
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})', eval_time: 2m}
      - expr: *firing
        eval_time: 2m15s
        exp_samples: &paged
          - labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="api", client_id="dapr/events", topic="t", severity="critical"}'
            value: 1
      - {expr: *firing, eval_time: 4m15s}

  - name: just under 1% is silent
    interval: 15s
    input_series:
      - {series: *sent, values: '0+991x12'}
      - {series: *failed, values: '0+9x12'}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 3m}

  - name: a sidecar that has never succeeded pages
    interval: 15s
    input_series:
      - {series: *failed, values: '1+15x12'}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m15s, exp_samples: *paged}

  - name: the first failures count, so a rare producer pages on its second
    interval: 15s
    input_series:
      - {series: *sent, values: '3x50'}
      - {series: *failed, values: '_x20 1x15 2x14'}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m45s}
      - {expr: *firing, eval_time: 11m, exp_samples: *paged}

  - name: pods add up, and one that goes or restarts causes no spike and no alert
    interval: 15s
    input_series:
      - {series: *sent, values: '9000+150x30'}
      - {series: *failed, values: '40x30'}
      - {series: 'dapr_component_pubsub_egress_count{kafka_cluster="prod", instance="goes", app_id="api", component="events", topic="t", success="true"}', values: '9000+150x8 stale'}
      - {series: 'dapr_component_pubsub_egress_count{kafka_cluster="prod", instance="goes", app_id="api", component="events", topic="t", success="false"}', values: '40x8 stale'}
      - {series: 'dapr_component_pubsub_egress_count{kafka_cluster="prod", instance="restarts", app_id="api", component="events", topic="t", success="true"}', values: '9000+150x12 stale 150+150x16'}
      - {series: 'dapr_component_pubsub_egress_count{kafka_cluster="prod", instance="restarts", app_id="api", component="events", topic="t", success="false"}', values: '40x12 stale'}
    promql_expr_test:
      - {expr: &peak 'max(max_over_time(kafka_producer_record_send_rate[1h]))', eval_time: 7m, exp_samples: [{labels: '{}', value: 30}]}
      - {expr: *rate, eval_time: 7m, exp_samples: [{labels: '{}', value: 20}]}
      - {expr: 'sum(increase(kafka_producer_records_failed_total[1h]))', eval_time: 7m, exp_samples: [{labels: '{}', value: 0}]}
      - {expr: 'present_over_time(ALERTS[1h])', eval_time: 7m}

  - name: a sidecar that can no longer be scraped is no recovery
    interval: 15s
    input_series:
      - {series: *sent, values: '0+100x12 stale'}
      - {series: *failed, values: '0+50x12 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 18m, exp_samples: *paged}
      - {expr: *firing, eval_time: 21m}

  - name: a sidecar that two jobs scrape counts once, also when the job that is ahead fails
    interval: 15s
    input_series:
      - {series: *sent, values: '9000+150x20'}
      - series: 'dapr_component_pubsub_egress_count{kafka_cluster="prod", job="services", instance="a", app_id="api", component="events", topic="t", success="true"}'
        values: '9200+150x8 stale'
    promql_expr_test:
      - {expr: *peak, eval_time: 5m, exp_samples: [{labels: '{}', value: 10}]}

  - name: an exporter's series are left as they are
    interval: 15s
    input_series:
      - {series: 'kafka_producer_records_sent_total{job="tidemark", client_id="dapr/events", topic="t"}', values: '0+150x8'}
      - {series: 'kafka_producer_records_failed_total{job="tidemark", client_id="dapr/events", topic="t"}', values: '0+150x8'}
    promql_expr_test:
      - {expr: '{__name__=~"kafka_.*_rate"}', eval_time: 2m}

  - name: without a kafka_cluster, only a component with kafka in its name counts
    interval: 15s
    input_series:
      - {series: 'dapr_component_pubsub_egress_count{app_id="api", component="Kafka-pubsub", topic="t", success="false"}', values: '0+15x12'}
      - {series: 'dapr_component_pubsub_egress_count{app_id="api", component="redis", topic="t", success="false"}', values: '0+15x12'}
      - {series: 'dapr_component_pubsub_egress_bulk_count{app_id="api", component="redis", topic="t", success="false"}', values: '0+15x12'}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="KafkaHighErrorRate", application="api", client_id="dapr/Kafka-pubsub", topic="t", severity="critical"}', value: 1}

  - name: bulk calls page by themselves, and single records do not dilute them
    interval: 15s
    input_series:
      - {series: *sent, values: '0+15000x12'}
      - {series: 'dapr_component_pubsub_egress_bulk_count{kafka_cluster="prod", instance="a", app_id="api", component="events", topic="t", success="true"}', values: '0+9x12'}
      - {series: 'dapr_component_pubsub_egress_bulk_count{kafka_cluster="prod", instance="a", app_id="api", component="events", topic="t", success="false"}', values: '0+1x12'}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - labels: '{alertname="KafkaHighErrorRate", kafka_cluster="prod", application="api", client_id="dapr/events/bulk-calls", topic="t", severity="critical"}'
            value: 1

  - name: a topic that Dapr publishes to has a reporting producer
    interval: 15s
    input_series:
      - {series: *sent, values: '0+150x64'}
      - {series: 'kafka_topic_drift{kafka_cluster="prod", topic="t", setting="exists"}', values: '0x64'}
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '10x64'}
      - {series: 'kafka_topic_drift{kafka_cluster="prod", topic="other", setting="exists"}', values: '0x64'}
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="other"}', values: '10x64'}
    promql_expr_test:
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="KafkaNoProducerReporting", kafka_cluster="prod", topic="other", severity="info"}', value: 1}

  - name: a Dapr sidecar that is down does not count as a blind exporter
    interval: 15s
    input_series:
      - {series: *sent, values: '0+150x4 stale'}
      - {series: 'up{job="dapr", instance="a"}', values: '1x4 0x4'}
    promql_expr_test:
      - {expr: 'cluster:tidemark_sight:lost', eval_time: 2m}
