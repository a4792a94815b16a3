# Alerts for when the other alerts cannot see, and the recordings that let those hold on meanwhile.
#
# In all of Tidemark's rules, a fact about a cluster is taken with `max by`, so that any number of exporters give
# the answer of one. `… or last_over_time(…[1m])` bridges an exporter's restart. A group's series and its
# topic's can come from different shards, and one target can have several clusters, so those are joined on
# kafka_cluster and never on the target.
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

      # The shards that reach Kafka. A target has two for a moment when it comes back with other labels, hence topk.
      - record: target:tidemark_shard_info:working
        expr: |
          topk by (kafka_cluster, job, instance) (1,
            group by (kafka_cluster, job, instance, shard, shards) (tidemark_shard_info)
          )
          and on (kafka_cluster, job, instance) tidemark_kafka_up == 1

      - record: cluster_shards:tidemark_shard_info:count
        expr: |
          count by (kafka_cluster, shards) (group by (kafka_cluster, shard, shards) (target:tidemark_shard_info:working))

      # Without the gaps that restarts leave, one after the other.
      - record: cluster_shards:tidemark_shard_info:recent_count
        expr: |
          count by (kafka_cluster, shards) (
            group by (kafka_cluster, shard, shards) (present_over_time(target:tidemark_shard_info:working[1m]))
          )

      # Present while shards work, but not all N for any one N, and no exporter of the whole cluster stands in. This
      # needs no memory, so it sees a shard that has never started, and is not misled by a change of N. PromQL cannot
      # read a label as a number, so count_values makes a label of the count.
      - record: cluster:tidemark_shards:incomplete
        expr: |
          group by (kafka_cluster) (cluster_shards:tidemark_shard_info:count)
          unless on (kafka_cluster) (
            count_values by (kafka_cluster, shards) ("found", cluster_shards:tidemark_shard_info:count)
            and label_replace(cluster_shards:tidemark_shard_info:count, "found", "$1", "shards", "(.*)")
          )
          unless on (kafka_cluster) (
            tidemark_kafka_up{tidemark_role!="sidecar"} == 1 unless on (kafka_cluster, job, instance) tidemark_shard_info
          )

      # In the next three the best replica counts, and the worst shard. One that does not reach Kafka is missing, and
      # has its own alert.
      - record: cluster_collector:tidemark_collector_success:max
        expr: |
          max by (kafka_cluster, collector) (
            (
              tidemark_collector_success{tidemark_role!="sidecar"}
              or tidemark_collector_success unless on (kafka_cluster) cluster:tidemark_central_exporter:known
            )
            unless on (kafka_cluster, job, instance) tidemark_shard_info
            or
            min by (kafka_cluster, collector, shards) (
              max by (kafka_cluster, collector, shard, shards) (
                tidemark_collector_success
                * on (kafka_cluster, job, instance) group_left (shard, shards) target:tidemark_shard_info:working
              )
            )
          )

      - record: cluster:tidemark_visible_topics:max
        expr: |
          max by (kafka_cluster) (
            (
              tidemark_visible_topics{tidemark_role!="sidecar"}
              or tidemark_visible_topics unless on (kafka_cluster) cluster:tidemark_central_exporter:known
            )
            unless on (kafka_cluster, job, instance) tidemark_shard_info
            or
            min by (kafka_cluster, shards) (
              max by (kafka_cluster, shard, shards) (
                tidemark_visible_topics
                * on (kafka_cluster, job, instance) group_left (shard, shards) target:tidemark_shard_info:working
              )
            )
          )

      - record: cluster_broker:tidemark_broker_up:max
        expr: |
          max by (kafka_cluster, broker) (
            (
              tidemark_broker_up{tidemark_role!="sidecar"}
              or tidemark_broker_up unless on (kafka_cluster) cluster:tidemark_central_exporter:known
            )
            unless on (kafka_cluster, job, instance) tidemark_shard_info
            or
            min by (kafka_cluster, broker, shards) (
              max by (kafka_cluster, broker, shard, shards) (
                tidemark_broker_up
                * on (kafka_cluster, job, instance) group_left (shard, shards) target:tidemark_shard_info:working
              )
            )
          )

      - record: cluster:tidemark_series_dropped:max
        expr: max by (kafka_cluster) (tidemark_series_dropped)

      # Present while every group's lag and every topic's rate can be seen.
      - record: cluster:tidemark_sight:whole
        expr: |
          cluster:tidemark_kafka_up:max == 1
          unless on (kafka_cluster)
          cluster_collector:tidemark_collector_success:max{collector=~"groups|commits|offsets"} == 0
          unless on (kafka_cluster) cluster_broker:tidemark_broker_up:max == 0
          unless cluster:tidemark_shards:incomplete

      # Present while the cluster's exporters are gone or do not reach it, or those of one of its shards.
      - record: cluster:tidemark_sight:none
        expr: |
          group by (kafka_cluster) (cluster_job:tidemark_kafka_up:known) unless cluster:tidemark_kafka_up:max == 1
          or cluster:tidemark_shards:incomplete

      - record: target:kafka_client_instances:present
        expr: group by (kafka_cluster, job, instance) (kafka_client_instances)

      # While this is present, a series that has gone proves nothing, and the alert on it is held. Sight that has not
      # been whole for a day is not lost by one failing collector, or a deleted group's alert would never end.
      # The same goes for a cap.
      - record: cluster:tidemark_sight:lost
        expr: |
          present_over_time(cluster:tidemark_sight:whole[1d]) unless cluster:tidemark_sight:whole
          or
          cluster:tidemark_sight:none
          or
          group by (kafka_cluster) (
            cluster:tidemark_series_dropped:max > 0 and min_over_time(cluster:tidemark_series_dropped:max[1d]) == 0
          )
          or
          group by (kafka_cluster) (
            present_over_time(target:kafka_client_instances:present[1d]) and on (job, instance) up == 0
          )

      # The same for the series of a collector that is no part of the whole sight.
      - record: cluster_collector:tidemark_sight:lost
        expr: |
          max_over_time(cluster_collector:tidemark_collector_success:max{collector=~"declared_topics|settings|acls|probe"}[1d]) == 1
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

      # The rest read their own ALERTS series to go on firing while nothing can be said.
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

      # When no shard works, one of the alerts above says so.
      - alert: TidemarkShardMissing
        expr: |
          cluster:tidemark_shards:incomplete
          unless on (kafka_cluster) (
            count_values by (kafka_cluster, shards) ("found", cluster_shards:tidemark_shard_info:recent_count)
            and label_replace(cluster_shards:tidemark_shard_info:recent_count, "found", "$1", "shards", "(.*)")
          )
          or
          max by (kafka_cluster) (ALERTS{alertname="TidemarkShardMissing", alertstate="firing"})
          and cluster:tidemark_sight:none
        for: 3m
        keep_firing_for: 1m
        labels:
          severity: critical
        annotations:
          summary: A part of the cluster is not watched.
          description: >-
            A shard of the exporter for cluster {{ $labels.kafka_cluster }} is gone or does not reach Kafka, or the
            shards disagree on their number. No alert on the groups and topics that are left out can start.
          runbook_url: docs/runbooks/TidemarkShardMissing.md

      # An unreachable cluster fails every collector, and has its own alert.
      - alert: TidemarkCollectorFailing
        expr: |
          cluster_collector:tidemark_collector_success:max == 0
          unless on (kafka_cluster) cluster:tidemark_kafka_up:max == 0
          unless on (kafka_cluster) max by (kafka_cluster) (tidemark_kafka_up) == 0
          or
          max by (kafka_cluster, collector) (ALERTS{alertname="TidemarkCollectorFailing", alertstate="firing"})
          and on (kafka_cluster) cluster:tidemark_sight:none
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
          unless (cluster:tidemark_visible_topics:max unless cluster:tidemark_shards:incomplete)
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

      - alert: TidemarkSeriesDropped
        expr: |
          cluster:tidemark_series_dropped:max > 0
          or
          max by (kafka_cluster) (ALERTS{alertname="TidemarkSeriesDropped", alertstate="firing"})
          and cluster:tidemark_sight:lost
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: Some consumer groups are not exported.
          description: >-
            Cluster {{ $labels.kafka_cluster }} has more than group.max-groups or group.max-partitions allows, so whole
            groups are left out and no alert on them can start.
          runbook_url: docs/runbooks/TidemarkSeriesDropped.md
