# Throughput against each topic's own baseline. These rules read cluster:tidemark_sight:lost, from
# blindness.rules.yml.
groups:
  - name: tidemark.topics
    rules:
      # Kafka's internal topics follow the clients' commits and transactions, and would only echo other alerts.
      # The probe's follows the number of replicas and brokers; under another name, it is known by its producer.
      - record: topic:kafka_topic_messages_in_per_sec:max
        expr: |
          (
            max by (kafka_cluster, topic) (kafka_topic_messages_in_per_sec{topic!~"__.*|tidemark-probe"})
            or
            max by (kafka_cluster, topic) (last_over_time(kafka_topic_messages_in_per_sec{topic!~"__.*|tidemark-probe"}[1m]))
          )
          unless on (kafka_cluster, topic) present_over_time(kafka_producer_record_send_rate{client_id="tidemark-probe"}[1h])

      # The samples to learn from. Those taken while the alert is pending or firing are left out, or an outage would
      # become normal. When nothing has been learnt for 22 hours they count again, so the baseline moves within a day.
      - record: topic:kafka_topic_messages_in_per_sec:normal
        expr: |
          topic:kafka_topic_messages_in_per_sec:max
          unless on (kafka_cluster, topic) (
            ALERTS{alertname="KafkaLowThroughput"}
            unless on (kafka_cluster, topic) time() - topic:kafka_topic_messages_in_per_sec:learnt_at > 22 * 3600
          )

      # The last hour's median, given 45 minutes of samples. The subquery counts minutes, whatever the evaluation
      # interval.
      - record: topic:kafka_topic_messages_in_per_sec:fresh_median
        expr: |
          quantile_over_time(0.5, topic:kafka_topic_messages_in_per_sec:normal[1h])
          and count_over_time(topic:kafka_topic_messages_in_per_sec:normal[1h:1m]) >= 45

      # Without a fresh one, the rule reads itself, and the previous value stands until the topic is gone.
      - record: topic:kafka_topic_messages_in_per_sec:median
        expr: |
          topic:kafka_topic_messages_in_per_sec:fresh_median
          or
          last_over_time(topic:kafka_topic_messages_in_per_sec:median[1h])
          and present_over_time(topic:kafka_topic_messages_in_per_sec:max[15m])
          or
          topic:kafka_topic_messages_in_per_sec:median and on (kafka_cluster) cluster:tidemark_sight:lost

      - record: topic:kafka_topic_messages_in_per_sec:learnt_at
        expr: |
          time() + 0 * topic:kafka_topic_messages_in_per_sec:fresh_median
          or
          last_over_time(topic:kafka_topic_messages_in_per_sec:learnt_at[1h])
          and topic:kafka_topic_messages_in_per_sec:median

      # A declared expected_rate caps it, so that the end of a long batch is no drop.
      - record: topic:kafka_topic_messages_in_per_sec:baseline
        expr: |
          max by (kafka_cluster, topic) (
            kafka_topic_expected_messages_per_second or last_over_time(kafka_topic_expected_messages_per_second[1m])
          )
          < topic:kafka_topic_messages_in_per_sec:median
          or topic:kafka_topic_messages_in_per_sec:median

      # Under one record a second, a drop cannot be told from a lull.
      - record: topic:kafka_topic_messages_in_per_sec:share_of_baseline
        expr: topic:kafka_topic_messages_in_per_sec:max / (topic:kafka_topic_messages_in_per_sec:baseline >= 1)

      # A rate that has gone is no recovery. The firing alert is held, with its last value, for 15 minutes, and for as
      # long as the exporter is blind.
      - record: topic:kafka_topic_messages_in_per_sec:held_share
        expr: |
          (
            last_over_time(topic:kafka_topic_messages_in_per_sec:share_of_baseline[15m])
            or topic:kafka_topic_messages_in_per_sec:held_share and on (kafka_cluster) cluster:tidemark_sight:lost
          )
          and on (kafka_cluster, topic) ALERTS{alertname="KafkaLowThroughput", alertstate="firing"}
          unless topic:kafka_topic_messages_in_per_sec:max

      # keep_firing_for also rides out the first, noisy rate of a new replica.
      - alert: KafkaLowThroughput
        expr: |
          (topic:kafka_topic_messages_in_per_sec:share_of_baseline or topic:kafka_topic_messages_in_per_sec:held_share)
          < 0.5
        for: 5m
        keep_firing_for: 1m
        labels:
          severity: warning
        annotations:
          summary: A topic receives far less than usual.
          description: >-
            Topic {{ $labels.topic }} of cluster {{ $labels.kafka_cluster }} receives
            {{ $value | humanizePercentage }} of its usual rate.
          runbook_url: docs/runbooks/KafkaLowThroughput.md
