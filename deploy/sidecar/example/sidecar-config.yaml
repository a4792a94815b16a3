apiVersion: v1
kind: ConfigMap
metadata:
  name: tidemark-sidecar
data:
  tidemark.toml: |
    [clients]
    listen_address = "127.0.0.1:9309"

    # Optional from here on: the lag of this application's own groups.
    [kafka]
    server = "kafka:9092"

    [group]
    filter = '^todo-app-'

    [topic]
    filter = '^task\.'

    # Sizes and settings are left to the cluster-wide exporter, so that replicas do not all ask for them.
    [metrics]
    exclude = '^kafka_topic_(size|disk|retention|min_insync|compacted)'
