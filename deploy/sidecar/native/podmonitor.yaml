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
