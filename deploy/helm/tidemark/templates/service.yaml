{{- if not (include "tidemark.sharded" .) -}}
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
{{- else -}}
apiVersion: v1
kind: Service
{{ include "tidemark.metadata" (list . "-shards" (dict "app.kubernetes.io/component" "shards")) }}
spec:
  # Each shard must be scraped, so there is no address that leads to any one of them.
  clusterIP: None
  selector:
    {{- include "tidemark.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 9308, targetPort: metrics}
{{- if (.Values.clients).enabled }}
---
# Clients keep the address that they have without shards. One that reached two pods would be counted twice.
apiVersion: v1
kind: Service
{{ include "tidemark.metadata" (list . "" dict) }}
spec:
  selector:
    {{- include "tidemark.firstShard" . | nindent 4 }}
  ports:
    - {name: clients, port: 9309, targetPort: clients}
{{- end }}
{{- end }}
