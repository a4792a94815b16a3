# An Alertmanager configuration under which one incident pages once. Give its receivers your own integrations, or
# copy `inhibit_rules` into the configuration that you have.
route:
  receiver: ticket
  # A broker that fails takes many topics with it, and a group can be behind on many. Each makes one notification.
  group_by: [alertname, kafka_cluster, consumergroup, application]
  routes:
    - matchers: ['severity="critical"']
      receiver: page
    # A gap in the monitoring, which stays until an application is changed.
    - matchers: ['severity="info"']
      receiver: note
      repeat_interval: 4d

receivers:
  - name: page
  - name: ticket
  - name: note

# A cause mutes its symptoms, and a warning never mutes a page. `equal` also holds where both alerts lack the label,
# so each rule names only alerts that have the labels that it compares. The exception is kafka_cluster, which every
# alert lacks when kafka.name is empty.
#
# The demo takes everything from here to the end of the file.
inhibit_rules:
  # An exporter that has never reached Kafka does not know its cluster, and so speaks for none.
  - source_matchers: ['alertname="TidemarkKafkaUnreachable"', 'kafka_cluster!=""']
    target_matchers: ['alertname=~"KafkaProducerStalled|KafkaHighErrorRate|KafkaProbeFailing"']
    equal: [kafka_cluster]

  - source_matchers: ['alertname="KafkaPartitionsOffline"']
    target_matchers: ['alertname=~"KafkaPartitionsUnderMinIsr|KafkaHighErrorRate|KafkaLowThroughput"']
    equal: [kafka_cluster, topic]

  - source_matchers: ['alertname="KafkaPartitionsOffline"']
    target_matchers: ['alertname=~"KafkaConsumerStalled|KafkaHighConsumerLag|KafkaLagToleranceExceeded"']
    equal: [kafka_cluster, topic]

  # These partitions can still be read, so they do not explain a consumer's lag.
  - source_matchers: ['alertname="KafkaPartitionsUnderMinIsr"']
    target_matchers: ['alertname=~"KafkaHighErrorRate|KafkaLowThroughput"']
    equal: [kafka_cluster, topic]

  # Put in your probe.topic, if you have set it.
  - source_matchers: ['alertname=~"KafkaPartitionsOffline|KafkaPartitionsUnderMinIsr"', 'topic="tidemark-probe"']
    target_matchers: ['alertname="KafkaProbeFailing"']
    equal: [kafka_cluster]

  # These go on for a while after their topic is deleted.
  - source_matchers: ['alertname="KafkaTopicMissing"']
    target_matchers: ['alertname=~"KafkaTopicDrift|KafkaLowThroughput|KafkaNoProducerReporting"']
    equal: [kafka_cluster, topic]

  # The queued records fail when their delivery timeout ends.
  - source_matchers: ['alertname="KafkaProducerStalled"']
    target_matchers: ['alertname="KafkaHighErrorRate"']
    equal: [kafka_cluster, application, client_id]

  - source_matchers: ['alertname="KafkaConsumerStalled"']
    target_matchers: ['alertname=~"KafkaHighConsumerLag|KafkaLagToleranceExceeded"']
    equal: [kafka_cluster, consumergroup, topic]

  # Two measures of one delay. The one in records usually fires first, since the other waits for its floor.
  - source_matchers: ['alertname="KafkaHighConsumerLag"', 'severity="critical"']
    target_matchers: ['alertname="KafkaLagToleranceExceeded"']
    equal: [kafka_cluster, consumergroup, topic]

  - source_matchers: ['alertname="KafkaRecordsLost"']
    target_matchers: ['alertname="KafkaUnreadRecordsNearRetention"']
    equal: [kafka_cluster, consumergroup, topic]
