# Records Tidemark's producer metrics from the pub/sub metrics of Dapr's sidecars; see docs/dapr.md.
#
# Dapr's metrics do not give a component's type. One counts as Kafka if the scrape has given its series a
# kafka_cluster, or if its name says so.
groups:
  - name: tidemark.dapr
    # The rates are taken from recorded counters, which need several samples in a minute.
    interval: 15s
    rules:
      # Dapr counts bulk calls and not their records, so those are kept apart under a client_id of their own.
      - record: target_topic:dapr_component_pubsub_egress_count:kafka
        expr: |
          label_replace(
            label_replace(
              dapr_component_pubsub_egress_count{kafka_cluster!=""}
              or dapr_component_pubsub_egress_count{component=~"(?i).*kafka.*"},
              "client_id", "dapr/$1", "component", "(.*)"
            )
            or
            label_replace(
              dapr_component_pubsub_egress_bulk_count{kafka_cluster!=""}
              or dapr_component_pubsub_egress_bulk_count{component=~"(?i).*kafka.*"},
              "client_id", "dapr/$1/bulk-calls", "component", "(.*)"
            ),
            "application", "$1", "app_id", "(.*)"
          )

      # A sidecar that two jobs scrape counts once. Without the window, a failed scrape of the job that is ahead
      # would look like a reset.
      - record: instance_topic:dapr_component_pubsub_egress_count:max
        expr: |
          max by (kafka_cluster, application, client_id, topic, instance, success) (
            last_over_time(target_topic:dapr_component_pubsub_egress_count:kafka[1m])
          )
          and on (kafka_cluster, application, client_id, topic, instance, success)
          target_topic:dapr_component_pubsub_egress_count:kafka

      # The counters keep `instance`, since a sum would fall with each pod that goes. Dapr has no series for a result
      # until it first occurs, so each starts at 0 with the other, or that first one would be no increase.
      - record: kafka_producer_records_sent_total
        expr: |
          max without (success) (
            instance_topic:dapr_component_pubsub_egress_count:max{success="true"}
            or 0 * instance_topic:dapr_component_pubsub_egress_count:max{success="false"}
          )

      - record: kafka_producer_records_failed_total
        expr: |
          max without (success) (
            instance_topic:dapr_component_pubsub_egress_count:max{success="false"}
            or 0 * instance_topic:dapr_component_pubsub_egress_count:max{success="true"}
          )

      # What an exporter gives has a job, and its own rates.
      - record: kafka_producer_record_send_rate
        expr: sum without (instance) (rate(kafka_producer_records_sent_total{job="", client_id=~"dapr/.*"}[1m]))

      - record: kafka_producer_record_error_rate
        expr: sum without (instance) (rate(kafka_producer_records_failed_total{job="", client_id=~"dapr/.*"}[1m]))

      # Dapr measures in milliseconds too. A failed call's time is mostly its timeout.
      - record: kafka_producer_request_latency_avg
        expr: |
          max by (kafka_cluster, application, client_id) (
            sum by (kafka_cluster, app_id, component) (rate(dapr_component_pubsub_egress_latencies_sum{success="true"}[1m]))
            / (
              sum by (kafka_cluster, app_id, component) (
                rate(dapr_component_pubsub_egress_latencies_count{success="true"}[1m])
              ) > 0
            )
            * on (kafka_cluster, app_id, component) group_right ()
            group by (kafka_cluster, app_id, component, application, client_id) (
              target_topic:dapr_component_pubsub_egress_count:kafka{client_id!~".*/bulk-calls"}
            )
          )

      # For the dashboards' list of applications.
      - record: kafka_client_instances
        labels: {type: producer, source: dapr}
        expr: |
          count by (kafka_cluster, application, client_id) (
            group by (kafka_cluster, application, client_id, instance) (
              instance_topic:dapr_component_pubsub_egress_count:max
            )
          )
