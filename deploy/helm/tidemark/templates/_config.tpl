{{/* The exporter's configuration file. Its parts are filled in place, since a template can return only text. */}}
{{- define "tidemark.config" -}}
{{- $config := dict -}}
{{- if .Values.clusters -}}
  {{- $entries := list -}}
  {{- range $index, $cluster := .Values.clusters -}}
    {{- $entry := pick $cluster "collect" "lag" "topic" "group" | deepCopy -}}
    {{- range $entry }}{{ include "tidemark.wholeNumbers" . }}{{ end -}}
    {{- include "tidemark.addConnection" (list $entry $cluster (toString $index)) -}}
    {{- include "tidemark.addDeclared" (list $entry $cluster) -}}
    {{- $entries = append $entries $entry -}}
  {{- end -}}
  {{- $_ := set $config "clusters" $entries -}}
{{- else -}}
  {{- $config = dict "kafka" (dict) "groups" (list) "topics" (list) -}}
  {{- include "tidemark.addConnection" (list $config.kafka .Values.kafka "") -}}
  {{- include "tidemark.addDeclared" (list $config .Values) -}}
{{- end -}}
{{- if (.Values.clients).enabled -}}
  {{- $_ := set $config "clients" (dict "listen_address" ":9309" "token" "${file:/var/run/secrets/tidemark/clients/token}") -}}
{{- end -}}
{{- toToml $config -}}
{{- end -}}

{{/* Takes the table to fill, a cluster's values, and what tells its variable and volumes from other clusters'. */}}
{{- define "tidemark.addConnection" -}}
{{- $table := index . 0 -}}
{{- $kafka := index . 1 -}}
{{- $suffix := index . 2 -}}
{{- $properties := $kafka.properties | default dict | deepCopy -}}
{{- $protocol := ($kafka.tls).enabled | default false | ternary "SSL" "PLAINTEXT" -}}
{{- with ($kafka.sasl).mechanism -}}
  {{- $protocol = printf "SASL_%s" $protocol -}}
  {{- $_ := set $properties "sasl.mechanism" . -}}
  {{- $_ := set $properties "sasl.username" (printf "${KAFKA_USERNAME%s}" $suffix) -}}
  {{- $_ := set $properties "sasl.password" (printf "${file:/var/run/secrets/tidemark/sasl%s/password}" $suffix) -}}
{{- end -}}
{{- $_ := set $properties "security.protocol" $protocol -}}
{{- if (($kafka.tls).caSecret).name -}}
  {{- $_ := set $properties "ssl.ca.location" (printf "/var/run/secrets/tidemark/ca%s/ca.pem" $suffix) -}}
{{- end -}}
{{- $_ := set $table "server" $kafka.servers -}}
{{- $_ := set $table "properties" $properties -}}
{{- with $kafka.name }}{{ $_ := set $table "name" . }}{{ end -}}
{{- end -}}

{{/* Takes the table to fill, and the values that hold a cluster's groups, topics, acls and probe. */}}
{{- define "tidemark.addDeclared" -}}
{{- $table := first . -}}
{{- range $kind, $entries := pick (last .) "groups" "topics" "acls" -}}
  {{- with $entries }}{{ $_ := set $table $kind (deepCopy .) }}{{ end -}}
{{- end -}}
{{- range $topic := $table.topics -}}
  {{- range $key, $count := pick $topic "partitions" "replication_factor" }}{{ $_ := set $topic $key (int64 $count) }}{{ end -}}
  {{- include "tidemark.wholeNumbers" $topic.config -}}
  {{- if not $topic.config }}{{ $_ := unset $topic "config" }}{{ end -}}
{{- end -}}
{{- with (last .).probe }}{{ if .enabled }}{{ $_ := set $table "probe" . }}{{ end }}{{ end -}}
{{- end -}}

{{/* Helm reads every number as a float, and would write 604800000 as one. Takes a map, and mends it. */}}
{{- define "tidemark.wholeNumbers" -}}
{{- range $key, $value := . -}}
  {{- if and (kindIs "float64" $value) (eq $value (floor $value)) }}{{ $_ := set $ $key (int64 $value) }}{{ end -}}
{{- end -}}
{{- end -}}
