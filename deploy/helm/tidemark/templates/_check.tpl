{{/* What values.schema.json cannot say clearly, such as values that must go together. */}}
{{- define "tidemark.check" -}}
{{- if and (hasKey .Values "enabled") (not .Values.enabled) -}}
  {{- fail "enabled: false has an effect only if a parent chart names it as this dependency's condition" -}}
{{- end -}}
{{- if and (.Values.clients).enabled (not ((.Values.clients).tokenSecret).name) -}}
  {{- fail "clients.tokenSecret.name: the clients' listener needs an existing Secret with a token" -}}
{{- end -}}
{{- if and (.Values.clients).enabled (gt (int .Values.replicaCount) 1) -}}
  {{- fail "replicaCount: with clients.enabled it must be 1, because a client that reaches two replicas is counted twice" -}}
{{- end -}}
{{- if include "tidemark.sharded" . -}}
  {{- if gt (int .Values.replicaCount) 1 -}}
    {{- fail "replicaCount: with shards it must be 1, because each shard is one pod; for a second set, install a second release" -}}
  {{- end -}}
  {{- /* Kubernetes would take the StatefulSet, and then refuse a label of its pods. */ -}}
  {{- if gt (len (include "tidemark.name" .)) 52 -}}
    {{- fail (printf "shards: the name %s is over a StatefulSet's 52 characters; shorten the release's" (include "tidemark.name" .)) -}}
  {{- end -}}
{{- end -}}
{{- if .Values.clusters -}}
  {{- $kafka := .Values.kafka -}}
  {{- $single := dict "kafka.servers" $kafka.servers "kafka.name" $kafka.name "kafka.properties" $kafka.properties
        "kafka.tls" (or ($kafka.tls).enabled (($kafka.tls).caSecret).name)
        "kafka.sasl" (or ($kafka.sasl).mechanism ($kafka.sasl).username (($kafka.sasl).secret).name)
        "probe" (.Values.probe).enabled "groups" .Values.groups "topics" .Values.topics "acls" .Values.acls -}}
  {{- range $name, $value := $single -}}
    {{- if $value }}{{ fail (printf "%s: with clusters, set it in each of their entries" $name) }}{{ end -}}
  {{- end -}}
  {{- include "tidemark.checkNames" (list "clusters" .Values.clusters) -}}
  {{- range $index, $cluster := .Values.clusters -}}
    {{- include "tidemark.checkConnection" (list (printf "clusters[%d]." $index) $cluster) -}}
    {{- include "tidemark.checkDeclared" (list (printf "clusters[%d]." $index) $cluster) -}}
  {{- end -}}
{{- else -}}
  {{- include "tidemark.checkConnection" (list "kafka." .Values.kafka) -}}
  {{- include "tidemark.checkDeclared" (list "" .Values) -}}
{{- end -}}
{{- end -}}

{{/* This and the next two take a path for their messages, and the values at that path. */}}
{{- define "tidemark.checkConnection" -}}
{{- $at := first . -}}
{{- $kafka := last . -}}
{{- with $kafka -}}
  {{- if and (.sasl).mechanism (not ((.sasl).secret).name) -}}
    {{- fail (printf "%ssasl.secret.name: a login needs an existing Secret with its password" $at) -}}
  {{- end -}}
  {{- if and (or ((.sasl).secret).name (.sasl).username) (not (.sasl).mechanism) -}}
    {{- fail (printf "%ssasl.mechanism: set it, or the credentials are not used" $at) -}}
  {{- end -}}
  {{- if and ((.tls).caSecret).name (not (.tls).enabled) -}}
    {{- fail (printf "%[1]stls.enabled: set it, or %[1]stls.caSecret is not used" $at) -}}
  {{- end -}}
  {{- range $name, $_ := .properties -}}
    {{- if regexMatch "^(sasl|security\\.protocol|ssl\\.ca\\.location|bootstrap)|password|secret" (lower $name) -}}
      {{- fail (printf "%[1]sproperties.%[2]s: use %[1]sservers, %[1]stls and %[1]ssasl, which keep secrets out of the ConfigMap" $at $name) -}}
    {{- end -}}
    {{- if and (regexMatch "^(enable\\.)?ssl" (lower $name)) (not ($kafka.tls).enabled) -}}
      {{- fail (printf "%[1]stls.enabled: set it, or %[1]sproperties.%[2]s is not used" $at $name) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "tidemark.checkNames" -}}
{{- $names := list -}}
{{- range $index, $entry := last . -}}
  {{- if and $entry.name (has $entry.name $names) -}}
    {{- fail (printf "%s[%d].name: %q is declared twice" (first $) $index $entry.name) -}}
  {{- end -}}
  {{- $names = append $names $entry.name -}}
{{- end -}}
{{- end -}}

{{- define "tidemark.checkDeclared" -}}
{{- $at := first . -}}
{{- $declared := last . -}}
{{- range $kind, $entries := pick $declared "groups" "topics" -}}
  {{- include "tidemark.checkNames" (list (print $at $kind) $entries) -}}
{{- end -}}
{{- range $index, $acl := $declared.acls -}}
  {{- if and (ne $acl.resource_type "cluster") (not $acl.resource) -}}
    {{- fail (printf "%sacls[%d].resource: a right on a %s needs one" $at $index $acl.resource_type) -}}
  {{- end -}}
{{- end -}}
{{- range $key, $range := dict "interval" (list 50.0 31622400000.0 "50ms and 366d") "timeout" (list 1000.0 600000.0 "1s and 10m") -}}
  {{- with get ($declared.probe | default dict) $key -}}
    {{- $milliseconds := include "tidemark.milliseconds" . | float64 -}}
    {{- if or (lt $milliseconds (index $range 0)) (gt $milliseconds (index $range 1)) -}}
      {{- fail (printf "%sprobe.%s: %q is not between %s" $at $key . (last $range)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $reserved := "__.*|kafka_cluster|consumergroup|topic|alert|alertname|alertstate|severity|le|quantile|instance|job|namespace|service|tidemark_role|pod|container|endpoint|node|pod_template_hash|controller_revision_hash" -}}
{{- range $index, $group := $declared.groups -}}
  {{- range $name, $_ := $group.labels -}}
    {{- if or (regexMatch (printf "^(%s)$" $reserved) $name) (not (regexMatch "^[a-zA-Z_][a-zA-Z0-9_]*$" $name)) -}}
      {{- fail (printf "%sgroups[%d].labels.%s: not a label's name, or one that Prometheus or the rules use" $at $index $name) -}}
    {{- end -}}
  {{- end -}}
  {{- with $group.max_lag_time -}}
    {{- $milliseconds := include "tidemark.milliseconds" . | float64 -}}
    {{- if or (lt $milliseconds 1.0) (gt $milliseconds (mulf 366 86400000)) -}}
      {{- fail (printf "%sgroups[%d].max_lag_time: %q is not between 1ms and 366d" $at $index .) -}}
    {{- end -}}
  {{- end -}}
  {{- /* Go's patterns are RE2 too. One that is valid matches the empty text once it is made optional. */ -}}
  {{- if and $group.match (not (regexMatch (printf "(?:%s)?" $group.match) "")) -}}
    {{- fail (printf "%sgroups[%d].match: %q is not an RE2 regular expression" $at $index $group.match) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- define "tidemark.milliseconds" -}}
{{- $units := dict "ms" 1 "s" 1000 "m" 60000 "h" 3600000 "d" 86400000 -}}
{{- $sum := 0 -}}
{{- range regexFindAll "[0-9.]+[a-z]+" . -1 -}}
  {{- $sum = addf $sum (mulf (regexFind "[0-9.]+" .) (get $units (regexFind "[a-z]+" .))) -}}
{{- end -}}
{{- $sum -}}
{{- end -}}
