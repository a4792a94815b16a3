{{- if (.Values.serviceMonitor).enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "tidemark.metadata" (list . "" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels:
      {{- include "tidemark.selector" . | nindent 6 }}
      {{- if include "tidemark.sharded" . }}
      app.kubernetes.io/component: shards
      {{- end }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
