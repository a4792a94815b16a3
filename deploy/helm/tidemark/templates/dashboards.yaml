{{- if (.Values.dashboards).enabled }}
{{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "tidemark.metadata" (list $ (printf "-%s" (base $path | trimSuffix ".json")) $.Values.dashboards.labels) }}
data:
  tidemark-{{ base $path }}: {{ $.Files.Get $path | toJson }}
{{- else }}
{{- fail "dashboards.enabled: the chart's link to dashboards/ is broken; copy the chart with helm package" }}
{{- end }}
{{- end }}
