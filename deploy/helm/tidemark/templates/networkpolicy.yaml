{{- if (.Values.networkPolicy).enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "tidemark.metadata" (list . "" dict) }}
spec:
  podSelector:
    matchLabels:
      {{- include "tidemark.selector" . | nindent 6 }}
  # Egress stays open, because the brokers say at run time where they are.
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: metrics}]
      from: {{ .Values.networkPolicy.metricsFrom | default list | toJson }}
    {{- if (.Values.clients).enabled }}
{{- if include "tidemark.sharded" . }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "tidemark.metadata" (list . "-clients" dict) }}
spec:
  podSelector:
    matchLabels:
      {{- include "tidemark.firstShard" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
{{- end }}
    - ports: [{port: clients}]
      from: {{ .Values.networkPolicy.clientsFrom | default list | toJson }}
    {{- end }}
{{- end }}
