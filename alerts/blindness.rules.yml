# Alerts for when the other alerts cannot see, and the recordings that let those hold on meanwhile.
#
# In all of Tidemark's rules, a fact about a cluster is taken with `max by`, so that any number of exporters give
# the answer of one. `… or last_over_time(…[1m])` bridges an exporter's restart.
groups:
  - name: tidemark.blindness
    rules:
      - record: cluster_job:tidemark_kafka_up:max
        expr: max by (kafka_cluster, job, tidemark_role) (tidemark_kafka_up)

      # A cluster counts for a day after it was last reached. This also passes over the nameless series of an
      # exporter's first moments.
      - record: cluster_job:tidemark_kafka_up:known
        expr: max_over_time(cluster_job:tidemark_kafka_up:max[1d]) == 1

      # A sidecar watches a few groups, and cannot stand in for an exporter of the whole cluster. So where one of
      # those is known, the rules of this file pass over what sidecars say about the cluster.
      - record: cluster:tidemark_central_exporter:known
        expr: |
          group by (kafka_cluster) (
            cluster_job:tidemark_kafka_up:known{tidemark_role!="sidecar"}
            or cluster_job:tidemark_kafka_up:max{tidemark_role!="sidecar"}
          )

      # An exporter that has never reached Kafka does not know its cluster's id. It is taken to be for a cluster that
      # its job is known to watch, and counts only if no other exporter speaks for that.
      - record: cluster:tidemark_kafka_up:max
        expr: |
          max by (kafka_cluster) (
            (
              cluster_job:tidemark_kafka_up:max
              unless (
                cluster_job:tidemark_kafka_up:max{kafka_cluster=""} == 0
                and on (job) cluster_job:tidemark_kafka_up:known{kafka_cluster!=""}
              )
              or
              0 * cluster_job:tidemark_kafka_up:known
              and on (job) cluster_job:tidemark_kafka_up:max{kafka_cluster=""} == 0
            )
            unless on (kafka_cluster, tidemark_role)
            label_replace(cluster:tidemark_central_exporter:known, "tidemark_role", "sidecar", "", "")
          )

      - record: cluster_collector:tidemark_collector_success:max
        expr: |
          max by (kafka_cluster, collector) (
            tidemark_collector_success{tidemark_role!="sidecar"}
            or tidemark_collector_success unless on (kafka_cluster) cluster:tidemark_central_exporter:known
          )

      - record: cluster:tidemark_visible_topics:max
        expr: |
          max by (kafka_cluster) (
            tidemark_visible_topics{tidemark_role!="sidecar"}
            or tidemark_visible_topics unless on (kafka_cluster) cluster:tidemark_central_exporter:known
          )

      # Present while every group's lag and every topic's rate can be seen.
      - record: cluster:tidemark_sight:whole
        expr: |
          cluster:tidemark_kafka_up:max == 1
          unless on (kafka_cluster)
          cluster_collector:tidemark_collector_success:max{collector=~"groups|commits|offsets"} == 0
          unless on (kafka_cluster)
          max by (kafka_cluster, broker) (
            tidemark_broker_up{tidemark_role!="sidecar"}
            or tidemark_broker_up unless on (kafka_cluster) cluster:tidemark_central_exporter:known
          ) == 0

      # Present while the cluster's exporters are gone, or do not reach it.
      - record: cluster:tidemark_sight:none
        expr: group by (kafka_cluster) (cluster_job:tidemark_kafka_up:known) unless cluster:tidemark_kafka_up:max == 1

      - record: target:kafka_client_instances:present
        expr: group by (kafka_cluster, job, instance) (kafka_client_instances)

      # While this is present, a series that has gone proves nothing, and the alert on it is held. Sight that has not
      # been whole for a day is not lost by one failing collector, or a deleted group's alert would never end.
      - record: cluster:tidemark_sight:lost
        expr: |
          present_over_time(cluster:tidemark_sight:whole[1d]) unless cluster:tidemark_sight:whole
          or
          cluster:tidemark_sight:none
          or
          group by (kafka_cluster) (
            present_over_time(target:kafka_client_instances:present[1d]) and on (job, instance) up == 0
          )

      # The same for the series of a collector that is no part of the whole sight.
      - record: cluster_collector:tidemark_sight:lost
        expr: |
          max_over_time(cluster_collector:tidemark_collector_success:max{collector=~"declared_topics|acls|probe"}[1d]) == 1
          and cluster_collector:tidemark_collector_success:max == 0

      # Built on absence, so it also fires when the target has left service discovery.
      - alert: TidemarkDown
        expr: max by (kafka_cluster) (cluster_job:tidemark_kafka_up:known) unless cluster:tidemark_kafka_up:max
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No exporter reports on this Kafka cluster.
          description: >-
            Prometheus has no Tidemark series for cluster {{ $labels.kafka_cluster }}, so no alert on its lag or
            throughput can start.
          runbook_url: docs/runbooks/TidemarkDown.md

      # An exporter that watches a cluster can be stood in for. One that has clients cannot, and one that has never
      # answered is known only by its job's name.
      - alert: TidemarkDown
        expr: |
          count by (job) (
            up == 0
            and on (job, instance) (
              present_over_time(tidemark_client_reports_total{result="accepted"}[1d])
              unless on (job, instance) present_over_time(tidemark_kafka_up[1d])
              or max_over_time(tidemark_client_reports_total{result="accepted"}[1d]) > 0
            )
            or
            up{job=~".*tidemark.*"} == 0 unless on (job) cluster_job:tidemark_kafka_up:known
          )
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: An exporter cannot be scraped.
          description: >-
            {{ $value }} of the Tidemark targets of job {{ $labels.job }} cannot be scraped, so the errors of the
            clients that report to them go unseen.
          runbook_url: docs/runbooks/TidemarkDown.md

      # The next three read their own ALERTS series to go on firing while nothing can be said.
      - alert: TidemarkKafkaUnreachable
        expr: |
          cluster:tidemark_kafka_up:max == 0
          or
          max by (kafka_cluster) (ALERTS{alertname="TidemarkKafkaUnreachable", alertstate="firing"})
          and on (kafka_cluster) cluster_job:tidemark_kafka_up:known
          unless cluster:tidemark_kafka_up:max
        for: 2m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: Kafka does not answer the exporter.
          description: >-
            No exporter gets metadata from cluster {{ or $labels.kafka_cluster "(its id is not known yet)" }}.
            Either Kafka is down, or the network, TLS or the login has failed; the exporter's log says which.
          runbook_url: docs/runbooks/TidemarkKafkaUnreachable.md

      # An unreachable cluster fails every collector, and has its own alert.
      - alert: TidemarkCollectorFailing
        expr: |
          cluster_collector:tidemark_collector_success:max == 0
          unless on (kafka_cluster) cluster:tidemark_kafka_up:max == 0
          unless on (kafka_cluster) max by (kafka_cluster) (tidemark_kafka_up) == 0
          or
          max by (kafka_cluster, collector) (ALERTS{alertname="TidemarkCollectorFailing", alertstate="firing"})
          and on (kafka_cluster) cluster_job:tidemark_kafka_up:known
          unless on (kafka_cluster) cluster:tidemark_kafka_up:max == 1
        for: 3m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: Some of a cluster's metrics cannot be collected.
          description: >-
            The {{ $labels.collector }} collector keeps failing on cluster {{ $labels.kafka_cluster }}, so some
            series are missing and their alerts cannot start. The exporter's log names the cause and the cure.
          runbook_url: docs/runbooks/TidemarkCollectorFailing.md

      - alert: TidemarkNoTopicsVisible
        expr: |
          cluster:tidemark_visible_topics:max == 0
          or
          max by (kafka_cluster) (ALERTS{alertname="TidemarkNoTopicsVisible", alertstate="firing"})
          and on (kafka_cluster) cluster_job:tidemark_kafka_up:known
          unless cluster:tidemark_visible_topics:max
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: The exporter sees no topics.
          description: >-
            Cluster {{ $labels.kafka_cluster }} shows the exporter no topics. Kafka answers like that when the user
            lacks the right to Describe them.
          runbook_url: docs/runbooks/TidemarkNoTopicsVisible.md
