apiVersion: 1
providers:
  - name: tidemark
    folder: Kafka
    options:
      path: /etc/grafana/tidemark
