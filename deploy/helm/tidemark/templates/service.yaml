apiVersion: v1
kind: Service
{{ include "tidemark.metadata" (list . "" dict) }}
spec:
  selector:
    {{- include "tidemark.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 9308, targetPort: metrics}
    {{- if (.Values.clients).enabled }}
    - {name: clients, port: 9309, targetPort: clients}
    {{- end }}
