# The alerts on declared topics, rights and groups. `*firing` lists the alerts that fire, with all their labels.
#
# Samples and evaluations are a minute apart, so `1x9` is ten minutes.
rule_files:
  - ../../alerts/blindness.rules.yml
  - ../../alerts/consumers.rules.yml
  - ../../alerts/topics.rules.yml
  - ../../alerts/declared.rules.yml
evaluation_interval: 1m
group_eval_order: [tidemark.blindness, tidemark.consumers, tidemark.topics, tidemark.declared]
tests:
  - name: a missing topic fires at five minutes, and ends a minute after it is created
    interval: 1m
    input_series:
      - {series: &exists 'kafka_topic_drift{kafka_cluster="prod", topic="t", setting="exists"}', values: '1x19 0x2'}
    promql_expr_test:
      - {expr: &firing 'count without (alertstate) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})', eval_time: 4m}
      - expr: *firing
        eval_time: 5m
        exp_samples: &no_topic
          - {labels: '{alertname="KafkaTopicMissing", kafka_cluster="prod", topic="t", setting="exists", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 20m, exp_samples: *no_topic}
      - {expr: *firing, eval_time: 21m}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaTopicMissing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, setting: exists, severity: warning}
            exp_annotations:
              summary: A declared topic does not exist.
              description: Topic t is declared, and cluster prod does not have it.
              runbook_url: docs/runbooks/KafkaTopicMissing.md

  - name: a setting fires at 15 minutes, and the replication factor at an hour
    interval: 1m
    input_series:
      - {series: *exists, values: '0x60'}
      - {series: &retention 'kafka_topic_drift{kafka_cluster="prod", topic="t", setting="retention.ms"}', values: '1x15 0x44'}
      - {series: 'kafka_topic_drift{kafka_cluster="prod", topic="t", setting="replication_factor"}', values: '1x60'}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - expr: *firing
        eval_time: 15m
        exp_samples: &differs
          - {labels: '{alertname="KafkaTopicDrift", kafka_cluster="prod", topic="t", setting="retention.ms", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 16m, exp_samples: *differs}
      - {expr: *firing, eval_time: 17m}
      - {expr: *firing, eval_time: 59m}
    alert_rule_test:
      - eval_time: 15m
        alertname: KafkaTopicDrift
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, setting: retention.ms, severity: warning}
            exp_annotations:
              summary: A topic differs from its declaration.
              description: Topic t of cluster prod differs from its declaration in retention.ms.
              runbook_url: docs/runbooks/KafkaTopicDrift.md
      - eval_time: 60m
        alertname: KafkaTopicDrift
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, setting: replication_factor, severity: warning}
            exp_annotations:
              summary: A topic differs from its declaration.
              description: >-
                Topic t of cluster prod has had more or fewer replicas than declared for an hour. A long reassignment
                does that too.
              runbook_url: docs/runbooks/KafkaTopicDrift.md

  - name: a right that is lacking fires at five minutes, and ends a minute after it is granted
    interval: 1m
    input_series:
      - series: &write 'kafka_acl_drift{kafka_cluster="prod", principal="User:p", operation="Write", resource_type="topic", pattern_type="prefixed", resource="task."}'
        values: '1x5 0x2'
      - series: 'kafka_acl_drift{kafka_cluster="prod", principal="User:p", operation="Read", resource_type="topic", pattern_type="prefixed", resource="task."}'
        values: '0x8'
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: &names 'count by (alertname) (ALERTS{alertname=~"Kafka.*", alertstate="firing"})'
        eval_time: 6m
        exp_samples: &no_right [{labels: '{alertname="KafkaAclDrift"}', value: 1}]
      - {expr: *firing, eval_time: 7m}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaAclDrift
        exp_alerts:
          - exp_labels:
              {kafka_cluster: prod, principal: "User:p", operation: Write, resource_type: topic, pattern_type: prefixed, resource: task., severity: warning}
            exp_annotations:
              summary: A declared right is not granted.
              description: Cluster prod does not grant User:p the right to Write on topic task. (prefixed).
              runbook_url: docs/runbooks/KafkaAclDrift.md

  - name: a missing group fires at ten minutes with its entry's labels, unless alert is false
    interval: 1m
    input_series:
      - {series: &missing 'kafka_consumergroup_missing{kafka_cluster="prod", consumergroup="g"}', values: '1x10 0x2'}
      - {series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}', values: '1x13'}
      - {series: 'kafka_consumergroup_missing{kafka_cluster="prod", consumergroup="quiet"}', values: '1x13'}
      - {series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="quiet", alert="false"}', values: '1x13'}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 11m
        exp_samples: &no_group
          - {labels: '{alertname="KafkaConsumerGroupMissing", kafka_cluster="prod", consumergroup="g", team="todo", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 12m}
    alert_rule_test:
      - eval_time: 10m
        alertname: KafkaConsumerGroupMissing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: g, team: todo, severity: warning}
            exp_annotations:
              summary: A declared consumer group does not exist.
              description: >-
                Group g is declared, and cluster prod has neither members nor commits of it, so no alert on its lag can
                start.
              runbook_url: docs/runbooks/KafkaConsumerGroupMissing.md

  - name: a missing group's alert keeps the labels that it began with, and ends when alert becomes false
    interval: 1m
    input_series:
      - {series: *missing, values: '1x20'}
      - {series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo"}', values: '1x11 stale'}
      - {series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="true", team="todo", version="2"}', values: '_x12 1x4 stale'}
      - {series: 'kafka_consumergroup_declared_info{kafka_cluster="prod", consumergroup="g", alert="false"}', values: '_x17 1x3'}
    promql_expr_test:
      - {expr: *firing, eval_time: 16m, exp_samples: *no_group}
      - {expr: *firing, eval_time: 18m}

  - name: replicas give one alert each
    interval: 1m
    input_series:
      - {series: 'kafka_topic_drift{topic="t", setting="partitions", instance="a"}', values: '1x15'}
      - {series: 'kafka_topic_drift{topic="t", setting="partitions", instance="b"}', values: '1x15'}
      - {series: 'kafka_acl_drift{principal="User:p", operation="Write", instance="a"}', values: '1x15'}
      - {series: 'kafka_acl_drift{principal="User:p", operation="Write", instance="b"}', values: '1x15'}
      - {series: 'kafka_consumergroup_missing{consumergroup="g", instance="a"}', values: '1x15'}
      - {series: 'kafka_consumergroup_missing{consumergroup="g", instance="b"}', values: '1x15'}
      - {series: 'kafka_consumergroup_declared_info{consumergroup="g", alert="true", instance="a"}', values: '1x15'}
      - {series: 'kafka_consumergroup_declared_info{consumergroup="g", alert="true", instance="b"}', values: '1x15'}
    promql_expr_test:
      - expr: *names
        eval_time: 15m
        exp_samples: &all
          - {labels: '{alertname="KafkaTopicDrift"}', value: 1}
          - {labels: '{alertname="KafkaAclDrift"}', value: 1}
          - {labels: '{alertname="KafkaConsumerGroupMissing"}', value: 1}

  - name: a restart delays none, and they are held for 15 minutes after their series go
    interval: 1m
    input_series:
      - {series: *retention, values: '1x2 stale 1x11 stale'}
      - {series: *write, values: '1x2 stale 1x11 stale'}
      - {series: *missing, values: '1x2 stale 1x11 stale'}
    promql_expr_test:
      - {expr: *names, eval_time: 5m, exp_samples: *no_right}
      - expr: *names
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="KafkaAclDrift"}', value: 1}
          - {labels: '{alertname="KafkaConsumerGroupMissing"}', value: 1}
      - {expr: *names, eval_time: 15m, exp_samples: *all}
      - {expr: *names, eval_time: 32m, exp_samples: *all}
      - {expr: *names, eval_time: 33m}

  - name: a pending alert whose series goes does not fire
    interval: 1m
    input_series:
      - {series: *exists, values: '1x2 stale'}
      - {series: *write, values: '1x2 stale'}
      - {series: *missing, values: '1x2 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m}

  - name: they are held while the exporter is gone
    interval: 1m
    input_series:
      - {series: *retention, values: '1x15 stale'}
      - {series: *write, values: '1x15 stale'}
      - {series: *missing, values: '1x15 stale'}
      - {series: &up 'tidemark_kafka_up{kafka_cluster="prod"}', values: '1x15 stale'}
    promql_expr_test:
      - {expr: *names, eval_time: 45m, exp_samples: *all}

  - name: each is held while its own collector fails
    interval: 1m
    input_series:
      - {series: *exists, values: '1x5 stale'}
      - {series: *write, values: '1x5 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="declared_topics"}', values: '1x5 0x24 1x5'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="acls"}', values: '1x5 0x30'}
    promql_expr_test:
      - expr: *names
        eval_time: 29m
        exp_samples:
          - {labels: '{alertname="KafkaTopicMissing"}', value: 1}
          - {labels: '{alertname="KafkaAclDrift"}', value: 1}
      - {expr: *names, eval_time: 35m, exp_samples: *no_right}

  - name: a setting's drift is held while settings cannot be read
    interval: 1m
    input_series:
      - {series: *retention, values: '1x15 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="settings"}', values: '1x15 0x30'}
    promql_expr_test:
      - expr: *names
        eval_time: 45m
        exp_samples: [{labels: '{alertname="KafkaTopicDrift"}', value: 1}]

  - name: a collector that has never worked holds nothing
    interval: 1m
    input_series:
      - {series: *exists, values: '1x5 stale'}
      - {series: 'tidemark_collector_success{kafka_cluster="prod", collector="declared_topics"}', values: '0x30'}
    promql_expr_test:
      - {expr: *firing, eval_time: 25m}

  - name: traffic without a reporting producer is noted at 15 minutes, and until one reports
    interval: 1m
    input_series:
      - {series: *exists, values: '0x22'}
      - {series: &traffic 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="t"}', values: '0.1x22'}
      # Statistics alone, another topic and another cluster do not count.
      - {series: 'kafka_producer_record_send_rate{kafka_cluster="prod", topic="t"}', values: '0.1x22'}
      - {series: 'kafka_producer_record_error_rate{kafka_cluster="prod", topic="other"}', values: '0x22'}
      - {series: 'kafka_producer_record_error_rate{kafka_cluster="staging", topic="t"}', values: '0x22'}
      - {series: &reported 'kafka_producer_record_error_rate{kafka_cluster="prod", topic="t", job="sidecars"}', values: '_x20 0x2'}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - expr: *firing
        eval_time: 20m
        exp_samples: &unseen
          - {labels: '{alertname="KafkaNoProducerReporting", kafka_cluster="prod", topic="t", severity="info"}', value: 1}
      - {expr: *firing, eval_time: 21m}
    alert_rule_test:
      - eval_time: 15m
        alertname: KafkaNoProducerReporting
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: t, severity: info}
            exp_annotations:
              summary: A declared topic has traffic, and no producer reports its failures.
              description: >-
                Topic t of cluster prod receives records, but no producer has reported an error rate for it within an
                hour, so KafkaHighErrorRate cannot fire for it.
              runbook_url: docs/runbooks/KafkaNoProducerReporting.md

  - name: an idle topic and an undeclared one need no producer
    interval: 1m
    input_series:
      - {series: *exists, values: '0x20'}
      - {series: *traffic, values: '0x20'}
      - {series: 'kafka_topic_messages_in_per_sec{kafka_cluster="prod", topic="undeclared"}', values: '5x20'}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 20m}

  - name: a producer's last report counts for an hour, and so does a topic's last record
    interval: 1m
    input_series:
      - {series: *exists, values: '0x90'}
      - {series: *traffic, values: '0.1x20 0x69'}
      - {series: *reported, values: '0 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 75m}
      - {expr: *firing, eval_time: 76m, exp_samples: *unseen}
      - {expr: *firing, eval_time: 81m, exp_samples: *unseen}
      - {expr: *firing, eval_time: 82m}

  - name: the note on producers is held while the exporter is gone
    interval: 1m
    input_series:
      - {series: *exists, values: '0x15 stale'}
      - {series: *traffic, values: '0.1x15 stale'}
      - {series: *up, values: '1x15 stale'}
    promql_expr_test:
      - {expr: *firing, eval_time: 90m, exp_samples: *unseen}
