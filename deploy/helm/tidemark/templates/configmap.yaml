apiVersion: v1
kind: ConfigMap
{{ include "tidemark.metadata" (list . "" dict) }}
data:
  tidemark.toml: |
    {{- include "tidemark.config" . | nindent 4 }}
