apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tidemark-sidecar
spec:
  selector:
    matchLabels:
      tidemark-sidecar: "true"
  podMetricsEndpoints:
    - port: tidemark
      interval: 15s
      # Tells the alert rules that these cannot stand in for an exporter of the whole cluster.
      relabelings:
        - action: replace
          targetLabel: tidemark_role
          replacement: sidecar
