{{- if (.Values.serviceMonitor).enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "tidemark.metadata" (list . "" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels:
      {{- include "tidemark.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
