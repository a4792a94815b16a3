{{- if (.Values.prometheusRule).enabled -}}
{{- $groups := list -}}
{{- $base := .Values.prometheusRule.runbookBaseUrl -}}
{{- range $path, $_ := .Files.Glob "alerts/*.rules.yml" -}}
  {{- $text := $.Files.Get $path -}}
  {{- if $base }}{{ $text = replace "runbook_url: " (printf "runbook_url: %s/" (trimSuffix "/" $base)) $text }}{{ end -}}
  {{- $groups = concat $groups (fromYaml $text).groups -}}
{{- end -}}
{{- if not $groups }}{{ fail "prometheusRule.enabled: the chart's link to alerts/ is broken; copy the chart with helm package" }}{{ end -}}
{{- if .Values.prometheusRule.dapr -}}
  {{- $groups = concat $groups (.Files.Get "alerts/optional/dapr.rules.yml" | fromYaml).groups -}}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "tidemark.metadata" (list . "" .Values.prometheusRule.labels) }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
