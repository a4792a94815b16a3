{{- include "tidemark.check" . -}}
{{- $sasl := .Values.kafka.sasl | default dict -}}
{{- /* Each existing Secret in use: the volume's name, the Secret's, its key, and the file that it becomes. */ -}}
{{- $secrets := list -}}
{{- if $sasl.mechanism }}{{ $secrets = append $secrets (list "sasl" $sasl.secret.name $sasl.secret.passwordKey "password") }}{{ end -}}
{{- with (.Values.kafka.tls).caSecret }}{{ if .name }}{{ $secrets = append $secrets (list "ca" .name .key "ca.pem") }}{{ end }}{{ end -}}
{{- with .Values.clients }}{{ if .enabled }}{{ $secrets = append $secrets (list "clients" .tokenSecret.name .tokenSecret.key "token") }}{{ end }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "tidemark.metadata" (list . "" dict) }}
spec:
  replicas: {{ .Values.replicaCount }}
  {{- if (.Values.clients).enabled }}
  # The old and the new pod would both count the same clients.
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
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
            {{- prepend (.Values.extraArgs | default list) "--config.file=/etc/tidemark/tidemark.toml" | toYaml | nindent 12 }}
          {{- if $sasl.mechanism }}
          env:
            - name: KAFKA_USERNAME
              {{- if $sasl.username }}
              value: {{ $sasl.username | quote }}
              {{- else }}
              valueFrom:
                secretKeyRef: {name: {{ $sasl.secret.name | quote }}, key: {{ $sasl.secret.usernameKey | quote }}}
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
