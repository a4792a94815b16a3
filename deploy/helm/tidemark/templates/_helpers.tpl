{{/*
Helm removes a key that is set to null, default and all. So values.schema.json requires the keys that need a value,
and the templates read any other section as (.Values.section).key, which is empty without the section.
*/}}

{{/* A Service's name, unlike a release's, starts with a letter and has no dots. */}}
{{- define "tidemark.name" -}}
{{- $name := replace "." "-" .Release.Name -}}
{{- if regexMatch "^[0-9]" $name -}}
  {{- $name = printf "tidemark-%s" $name -}}
{{- else if not (contains "tidemark" $name) -}}
  {{- $name = printf "%s-tidemark" $name -}}
{{- end -}}
{{- $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "tidemark.selector" -}}
app.kubernetes.io/name: tidemark
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The one pod that takes clients' reports when there are shards. */}}
{{- define "tidemark.firstShard" -}}
{{ include "tidemark.selector" . }}
statefulset.kubernetes.io/pod-name: {{ include "tidemark.name" . }}-0
{{- end -}}

{{/* Not empty if there are shards. */}}
{{- define "tidemark.sharded" -}}
{{- if gt (int .Values.shards) 1 }}true{{ end -}}
{{- end -}}

{{/* Takes the chart's context, a suffix for the name, and further labels. */}}
{{- define "tidemark.metadata" -}}
{{- $chart := index . 0 -}}
metadata:
  name: {{ include "tidemark.name" $chart }}{{ index . 1 }}
  namespace: {{ $chart.Release.Namespace | quote }}
  labels:
    {{- $own := include "tidemark.selector" $chart | fromYaml }}
    {{- $_ := set $own "app.kubernetes.io/managed-by" $chart.Release.Service }}
    {{- merge $own (index . 2 | default dict) | toYaml | nindent 4 }}
{{- end -}}
