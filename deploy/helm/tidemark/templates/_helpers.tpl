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

{{- define "tidemark.milliseconds" -}}
{{- $units := dict "ms" 1 "s" 1000 "m" 60000 "h" 3600000 "d" 86400000 -}}
{{- $sum := 0 -}}
{{- range regexFindAll "[0-9.]+[a-z]+" . -1 -}}
  {{- $sum = addf $sum (mulf (regexFind "[0-9.]+" .) (get $units (regexFind "[a-z]+" .))) -}}
{{- end -}}
{{- $sum -}}
{{- end -}}

{{/* What values.schema.json cannot say clearly, such as values that must go together. */}}
{{- define "tidemark.check" -}}
{{- if and (hasKey .Values "enabled") (not .Values.enabled) -}}
  {{- fail "enabled: false has an effect only if a parent chart names it as this dependency's condition" -}}
{{- end -}}
{{- with .Values.kafka -}}
  {{- if and (.sasl).mechanism (not ((.sasl).secret).name) -}}
    {{- fail "kafka.sasl.secret.name: a login needs an existing Secret with its password" -}}
  {{- end -}}
  {{- if and (or ((.sasl).secret).name (.sasl).username) (not (.sasl).mechanism) -}}
    {{- fail "kafka.sasl.mechanism: set it, or the credentials are not used" -}}
  {{- end -}}
  {{- if and ((.tls).caSecret).name (not (.tls).enabled) -}}
    {{- fail "kafka.tls.enabled: set it, or kafka.tls.caSecret is not used" -}}
  {{- end -}}
  {{- range $name, $_ := .properties -}}
    {{- if regexMatch "^(sasl|security\\.protocol|ssl\\.ca\\.location|bootstrap)|password|secret" (lower $name) -}}
      {{- fail (printf "kafka.properties.%s: use kafka.servers, kafka.tls and kafka.sasl, which keep secrets out of the ConfigMap" $name) -}}
    {{- end -}}
    {{- if and (regexMatch "^(enable\\.)?ssl" (lower $name)) (not ($.Values.kafka.tls).enabled) -}}
      {{- fail (printf "kafka.tls.enabled: set it, or kafka.properties.%s is not used" $name) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- if and (.Values.clients).enabled (not ((.Values.clients).tokenSecret).name) -}}
  {{- fail "clients.tokenSecret.name: the clients' listener needs an existing Secret with a token" -}}
{{- end -}}
{{- if and (.Values.clients).enabled (gt (int .Values.replicaCount) 1) -}}
  {{- fail "replicaCount: with clients.enabled it must be 1, because a client that reaches two replicas is counted twice" -}}
{{- end -}}
{{- range $kind, $entries := pick .Values "groups" "topics" -}}
  {{- $names := list -}}
  {{- range $index, $entry := $entries -}}
    {{- if and $entry.name (has $entry.name $names) -}}
      {{- fail (printf "%s[%d].name: %q is declared twice" $kind $index $entry.name) -}}
    {{- end -}}
    {{- $names = append $names $entry.name -}}
  {{- end -}}
{{- end -}}
{{- $reserved := "__.*|kafka_cluster|consumergroup|topic|alert|alertname|alertstate|severity|le|quantile|instance|job|namespace|service|tidemark_role|pod|container|endpoint|node|pod_template_hash|controller_revision_hash" -}}
{{- range $index, $group := .Values.groups -}}
  {{- range $name, $_ := $group.labels -}}
    {{- if or (regexMatch (printf "^(%s)$" $reserved) $name) (not (regexMatch "^[a-zA-Z_][a-zA-Z0-9_]*$" $name)) -}}
      {{- fail (printf "groups[%d].labels.%s: not a label's name, or one that Prometheus or the rules use" $index $name) -}}
    {{- end -}}
  {{- end -}}
  {{- with $group.max_lag_time -}}
    {{- $milliseconds := include "tidemark.milliseconds" . | float64 -}}
    {{- if or (lt $milliseconds 1.0) (gt $milliseconds (mulf 366 86400000)) -}}
      {{- fail (printf "groups[%d].max_lag_time: %q is not between 1ms and 366d" $index .) -}}
    {{- end -}}
  {{- end -}}
  {{- /* Go's patterns are RE2 too. One that is valid matches the empty text once it is made optional. */ -}}
  {{- if and $group.match (not (regexMatch (printf "(?:%s)?" $group.match) "")) -}}
    {{- fail (printf "groups[%d].match: %q is not an RE2 regular expression" $index $group.match) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "tidemark.config" -}}
{{- $properties := .Values.kafka.properties | default dict | deepCopy -}}
{{- $protocol := (.Values.kafka.tls).enabled | default false | ternary "SSL" "PLAINTEXT" -}}
{{- with .Values.kafka.sasl -}}
  {{- if .mechanism -}}
    {{- $protocol = printf "SASL_%s" $protocol -}}
    {{- $_ := set $properties "sasl.mechanism" .mechanism -}}
    {{- $_ := set $properties "sasl.username" "${KAFKA_USERNAME}" -}}
    {{- $_ := set $properties "sasl.password" "${file:/var/run/secrets/tidemark/sasl/password}" -}}
  {{- end -}}
{{- end -}}
{{- $_ := set $properties "security.protocol" $protocol -}}
{{- if ((.Values.kafka.tls).caSecret).name -}}
  {{- $_ := set $properties "ssl.ca.location" "/var/run/secrets/tidemark/ca/ca.pem" -}}
{{- end -}}
{{- $kafka := dict "server" .Values.kafka.servers "properties" $properties -}}
{{- with .Values.kafka.name }}{{ $_ := set $kafka "name" . }}{{ end -}}
{{- $config := dict "kafka" $kafka "groups" (.Values.groups | default list) "topics" (.Values.topics | default list) -}}
{{- if (.Values.clients).enabled -}}
  {{- $_ := set $config "clients" (dict "listen_address" ":9309" "token" "${file:/var/run/secrets/tidemark/clients/token}") -}}
{{- end -}}
{{- toToml $config -}}
{{- end -}}
