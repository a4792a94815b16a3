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

    # Whatever needs topics' sizes or settings, share groups or open transactions is left to the cluster-wide
    # exporter, so that replicas do not all ask for it.
    [metrics]
    exclude = '^kafka_(topic_(size|disk|retention|min_insync|under_min_isr|compacted|open_transaction)|consumergroup_retention_margin|sharegroup_)'
