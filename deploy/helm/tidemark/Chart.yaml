apiVersion: v2
name: tidemark
description: A Prometheus exporter for Apache Kafka
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
