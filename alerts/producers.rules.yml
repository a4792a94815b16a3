# Producers' failures. A client reports to one exporter only, so these facts are taken with `sum by`.
# These rules read cluster:tidemark_sight:lost, from blindness.rules.yml.
#
# The alerts pass over the probe's producer. It has KafkaProbeFailing, which gives a broker time to restart.
groups:
  - name: tidemark.producers
    rules:
      - record: producer_topic:kafka_producer_record_error_rate:sum
        expr: |
          sum by (kafka_cluster, application, client_id, topic) (kafka_producer_record_error_rate)
          or
          sum by (kafka_cluster, application, client_id, topic) (last_over_time(kafka_producer_record_error_rate[1m]))

      # Only from the exporters whose clients count failures too; the others would dilute the ratio. A producer that
      # has never succeeded may have no series, hence the 0.
      - record: producer_topic:kafka_producer_record_send_rate:comparable
        expr: |
          sum by (kafka_cluster, application, client_id, topic) (
            kafka_producer_record_send_rate and kafka_producer_record_error_rate
          )
          or
          sum by (kafka_cluster, application, client_id, topic) (
            last_over_time(kafka_producer_record_send_rate[1m]) and last_over_time(kafka_producer_record_error_rate[1m])
          )
          or
          0 * producer_topic:kafka_producer_record_error_rate:sum

      # A producer that sends rarely has rates of 0 in between. The counters catch it: ten minutes with more than one
      # failure and no success are a ratio of 1, unless they are the stragglers of an hour that was under 1%.
      - record: producer_topic:kafka_producer_records_failed:ratio
        expr: |
          producer_topic:kafka_producer_record_error_rate:sum
          / (
            producer_topic:kafka_producer_record_error_rate:sum
            + producer_topic:kafka_producer_record_send_rate:comparable
            > 0
          )
          or
          group by (kafka_cluster, application, client_id, topic) (
            sum by (kafka_cluster, application, client_id, topic) (increase(kafka_producer_records_failed_total[10m])) > 1.5
            unless on (kafka_cluster, application, client_id, topic) increase(kafka_producer_records_sent_total[10m]) > 0
            unless
            sum by (kafka_cluster, application, client_id, topic) (increase(kafka_producer_records_sent_total[1h]))
            > 99 * sum by (kafka_cluster, application, client_id, topic) (increase(kafka_producer_records_failed_total[1h]))
          )
          or
          0 * producer_topic:kafka_producer_record_error_rate:sum

      # A producer that has gone is no recovery. The firing alert is held, with its last value, for 15 minutes, and
      # for as long as the exporter is blind.
      - record: producer_topic:kafka_producer_records_failed:held_ratio
        expr: |
          (
            last_over_time(producer_topic:kafka_producer_records_failed:ratio[15m])
            or producer_topic:kafka_producer_records_failed:held_ratio and on (kafka_cluster) cluster:tidemark_sight:lost
          )
          and on (kafka_cluster, application, client_id, topic) ALERTS{alertname="KafkaHighErrorRate", alertstate="firing"}
          unless producer_topic:kafka_producer_records_failed:ratio

      - alert: KafkaHighErrorRate
        expr: |
          (
            producer_topic:kafka_producer_records_failed:ratio{client_id!="tidemark-probe"}
            or producer_topic:kafka_producer_records_failed:held_ratio
          )
          > 0.01
        for: 2m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: A producer is losing records.
          description: >-
            {{ $value | humanizePercentage }} of the records that {{ $labels.application }} ({{ $labels.client_id }})
            sends to topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} fail for good.
          runbook_url: docs/runbooks/KafkaHighErrorRate.md

      - record: producer:kafka_producer_queued_records:sum
        expr: |
          sum by (kafka_cluster, application, client_id) (kafka_producer_queued_records{client_id!="tidemark-probe"})
          or
          sum by (kafka_cluster, application, client_id) (
            last_over_time(kafka_producer_queued_records{client_id!="tidemark-probe"}[1m])
          )

      - record: producer:kafka_producer_record_send_rate:sum
        expr: |
          sum by (kafka_cluster, application, client_id) (kafka_producer_record_send_rate)
          or
          sum by (kafka_cluster, application, client_id) (last_over_time(kafka_producer_record_send_rate[1m]))

      # In an outage librdkafka fails nothing for five minutes, so the error rate is blind to it. The queue stops
      # growing when it is full or its records time out. So a new producer's counts as having grown from 0, and once
      # firing, it is enough that it has not emptied.
      - alert: KafkaProducerStalled
        expr: |
          (
            producer:kafka_producer_queued_records:sum > min_over_time(producer:kafka_producer_queued_records:sum[10m])
            or
            producer:kafka_producer_queued_records:sum > 0 unless producer:kafka_producer_queued_records:sum offset 10m
            or
            (
              last_over_time(producer:kafka_producer_queued_records:sum[15m]) > 0
              or last_over_time(producer:kafka_producer_queued_records:sum[1d]) > 0
              and on (kafka_cluster) cluster:tidemark_sight:lost
            )
            and on (kafka_cluster, application, client_id) ALERTS{alertname="KafkaProducerStalled", alertstate="firing"}
          )
          unless producer:kafka_producer_record_send_rate:sum > 0
        for: 2m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: A producer's queue grows and nothing is delivered.
          description: >-
            {{ $labels.application }} ({{ $labels.client_id }}) has {{ $value | humanize }} records waiting for cluster
            {{ $labels.kafka_cluster }}, and delivers none. They will fail when their delivery timeout ends.
          runbook_url: docs/runbooks/KafkaProducerStalled.md
