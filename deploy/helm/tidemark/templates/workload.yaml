{{- include "tidemark.check" . -}}
{{- $sharded := include "tidemark.sharded" . -}}
{{- /* Each existing Secret in use: the volume's name, the Secret's, its key, and the file that it becomes. */ -}}
{{- $secrets := list -}}
{{- $logins := dict -}}
{{- range $index, $kafka := .Values.clusters | default (list .Values.kafka) -}}
  {{- $suffix := empty $.Values.clusters | ternary "" (toString $index) -}}
  {{- with $kafka.sasl }}{{ if .mechanism -}}
    {{- $secrets = append $secrets (list (print "sasl" $suffix) .secret.name (.secret.passwordKey | default "password") "password") -}}
    {{- $_ := set $logins (print "KAFKA_USERNAME" $suffix) . -}}
  {{- end }}{{ end -}}
  {{- with ($kafka.tls).caSecret }}{{ if .name -}}
    {{- $secrets = append $secrets (list (print "ca" $suffix) .name (.key | default "ca.crt") "ca.pem") -}}
  {{- end }}{{ end -}}
{{- end -}}
{{- with .Values.clients }}{{ if .enabled }}{{ $secrets = append $secrets (list "clients" .tokenSecret.name .tokenSecret.key "token") }}{{ end }}{{ end -}}
{{- $args := list "--config.file=/etc/tidemark/tidemark.toml" -}}
{{- if $sharded }}{{ $args = append $args (printf "--shard=$(POD_NAME)/%d" (int .Values.shards)) }}{{ end -}}
apiVersion: apps/v1
kind: {{ if $sharded }}StatefulSet{{ else }}Deployment{{ end }}
{{ include "tidemark.metadata" (list . "" dict) }}
spec:
  {{- if $sharded }}
  replicas: {{ mul .Values.shards .Values.replicaCount }}
  serviceName: {{ include "tidemark.name" . }}-shards
  # A shard that cannot start must not keep the later ones from it.
  podManagementPolicy: Parallel
  {{- else }}
  replicas: {{ .Values.replicaCount }}
  {{- if (.Values.clients).enabled }}
  # The old and the new pod would both count the same clients.
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  {{- end }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "tidemark.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "tidemark.selector" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (include "tidemark.config" . | sha256sum)) (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- with pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      containers:
        - name: tidemark
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            {{- concat $args (.Values.extraArgs | default list) | toYaml | nindent 12 }}
          {{- if or $sharded $logins }}
          env:
            {{- if $sharded }}
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            {{- end }}
            {{- range $variable, $sasl := $logins }}
            - name: {{ $variable }}
              {{- if $sasl.username }}
              value: {{ $sasl.username | quote }}
              {{- else }}
              valueFrom:
                secretKeyRef: {name: {{ $sasl.secret.name | quote }}, key: {{ $sasl.secret.usernameKey | default "username" | quote }}}
              {{- end }}
            {{- end }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 9308}
            {{- if (.Values.clients).enabled }}
            - {name: clients, containerPort: 9309}
            {{- end }}
          # Neither route depends on Kafka, so an outage is reported and restarts nothing.
          livenessProbe:
            httpGet: {path: /-/healthy, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /-/ready, port: metrics}
            timeoutSeconds: 5
          resources:
            {{- .Values.resources | default dict | toYaml | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: config, mountPath: /etc/tidemark, readOnly: true}
            {{- range $secrets }}
            - {name: {{ first . }}, mountPath: /var/run/secrets/tidemark/{{ first . }}, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ include "tidemark.name" . }}}
        {{- range $secrets }}
        - name: {{ first . }}
          secret:
            secretName: {{ index . 1 | quote }}
            items: [{key: {{ index . 2 | quote }}, path: {{ index . 3 }}}]
        {{- end }}
