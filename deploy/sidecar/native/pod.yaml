apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels:
        tidemark-sidecar: "true"
    spec:
      initContainers:
        - name: tidemark
          image: tidemark
          restartPolicy: Always
          args: [--config.file=/etc/tidemark/tidemark.toml]
          envFrom:
            - secretRef: {name: tidemark-sidecar, optional: true}
          ports:
            - {name: tidemark, containerPort: 9308}
          # No readiness probe: it would gate the whole pod. This route never depends on Kafka.
          livenessProbe:
            httpGet: {path: /-/healthy, port: tidemark}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 5m, memory: 24Mi}
            limits: {memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            # The image's user. Left out, the pod's would apply, which may be root.
            runAsUser: 65532
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: tidemark-config, mountPath: /etc/tidemark, readOnly: true}
        # It has finished before the application starts, which would fail without the file.
        - name: tidemark-plugin
          image: tidemark
          command: [cp, /usr/lib/tidemark/tidemark-plugin.so, /tidemark/]
          resources:
            requests: {cpu: 5m, memory: 16Mi}
            limits: {memory: 32Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: tidemark-plugin, mountPath: /tidemark}
      containers:
        - name: tidemark-application
          env:
            # It becomes TIDEMARK_APPLICATION, unless the application has its own.
            - name: tidemark-default
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/name']"}
          volumeMounts:
            - {name: tidemark-plugin, mountPath: /tidemark, readOnly: true}
      volumes:
        - name: tidemark-config
          configMap: {name: tidemark-sidecar}
        - name: tidemark-plugin
          emptyDir: {sizeLimit: 8Mi}
