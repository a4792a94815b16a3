# The probe's records. Each replica counts its own, so they are taken with `sum by`. These rules read the recordings
# of blindness.rules.yml.
groups:
  - name: tidemark.probe
    rules:
      # A duplicate is a second copy of a delivered record, and would dilute the ratio.
      - record: broker:kafka_probe_records_failed:ratio
        expr: |
          sum by (kafka_cluster, broker) (rate(kafka_probe_records_total{result=~"failed|lost"}[2m]))
          / (sum by (kafka_cluster, broker) (rate(kafka_probe_records_total{result!="duplicate"}[2m])) > 0)

      # A broker that is no longer probed is no recovery. The firing alert is held, with its last value, for 15
      # minutes, and for as long as the exporter is blind or the probe cannot run.
      - record: broker:kafka_probe_records_failed:held_ratio
        expr: |
          broker:kafka_probe_records_failed:ratio
          or
          (
            last_over_time(broker:kafka_probe_records_failed:ratio[15m])
            or
            broker:kafka_probe_records_failed:held_ratio
            and on (kafka_cluster) (cluster:tidemark_sight:lost or cluster_collector:tidemark_sight:lost{collector="probe"})
          )
          and on (kafka_cluster, broker) ALERTS{alertname="KafkaProbeFailing", alertstate="firing"}

      # Failures stay in the ratio for two minutes, so a broker has three for a restart. They would also outlast an
      # inhibition by TidemarkKafkaUnreachable and page after the recovery, so this does not start while that fires.
      - alert: KafkaProbeFailing
        expr: |
          broker:kafka_probe_records_failed:held_ratio > 0.01
          unless (
            broker:kafka_probe_records_failed:held_ratio
            and on (kafka_cluster) ALERTS{alertname="TidemarkKafkaUnreachable", alertstate="firing"}
            unless on (kafka_cluster, broker) ALERTS{alertname="KafkaProbeFailing", alertstate="firing"}
          )
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: Records do not get through a broker.
          description: >-
            {{ $value | humanizePercentage }} of the probe's records through broker {{ $labels.broker }} of cluster
            {{ $labels.kafka_cluster }} cannot be written, or do not come back.
          runbook_url: docs/runbooks/KafkaProbeFailing.md
