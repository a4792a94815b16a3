# For a parent chart that names it as this dependency's condition.
# enabled: true

image:
  # Required, without a tag or a digest. No image is published: build deploy/Dockerfile and push it.
  repository: ""
  # The chart's appVersion if empty. To pin a digest, write TAG@sha256:DIGEST.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Each replica watches the whole cluster. The rules and dashboards count them as one.
replicaCount: 1

# Above 1, a StatefulSet of that many pods, which split the groups and topics among them; see docs/scale.md.
shards: 1

kafka:
  # Required, unless there are clusters. Each is HOST:PORT.
  servers: []
  # The kafka_cluster label; the cluster's id if empty.
  name: ""
  tls:
    enabled: false
    # An existing Secret with the CA in PEM. The system's CAs if the name is empty.
    caSecret: {name: "", key: ca.crt}
  sasl:
    # PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512; empty for no login.
    mechanism: ""
    # Given here, or else read from the Secret's usernameKey.
    username: ""
    # An existing Secret.
    secret: {name: "", usernameKey: username, passwordKey: password}
  # Further connection properties, by librdkafka's names.
  properties: {}

# The [[groups]], [[topics]] and [[acls]] entries of the configuration file, with the same keys; see
# docs/declared-state.md. In a topic's config, quote a number of over 15 digits, which Helm would round.
groups: []
topics: []
acls: []

# The [probe] table, with the same keys; see docs/probe.md. It writes to Kafka.
probe:
  enabled: false
  create_topic: false
  # topic: tidemark-probe
  # interval: 1s
  # timeout: 30s

# Several clusters, in place of kafka, groups, topics, acls and probe. An entry has the keys of kafka, of which name
# and servers are required. It may have the other four, and the file's tables collect, lag, topic and group.
clusters: []

# Any other flags, such as --group.exclude=^tmp-
extraArgs: []

# Takes clients' reports on port 9309 of the Service.
clients:
  enabled: false
  # An existing Secret with the token that clients must send.
  tokenSecret: {name: "", key: token}

resources:
  requests: {cpu: 20m, memory: 64Mi}
  limits: {memory: 512Mi}

# The next two need the Prometheus operator. Their labels are those that your Prometheus selects by.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

prometheusRule:
  enabled: false
  labels: {}
  # The address of your copy of this repository, to make each runbook_url a link.
  runbookBaseUrl: ""
  # Adds the rules that record producer metrics from Dapr's; see docs/dapr.md.
  dapr: false

# A ConfigMap for each dashboard, labelled for Grafana's dashboard sidecar.
dashboards:
  enabled: false
  labels: {grafana_dashboard: "1"}

# Admits only the exporter's ports, from these NetworkPolicy peers; from anywhere if a list is empty.
networkPolicy:
  enabled: false
  metricsFrom: []
  clientsFrom: []

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
