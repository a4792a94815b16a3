# An application as it was before the sidecar, but for one label and one librdkafka property.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: todo-app
  labels:
    tidemark-sidecar: "true"
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: todo-app
  template:
    metadata:
      labels:
        app.kubernetes.io/name: todo-app
    spec:
      containers:
        - name: todo-app
          # Tidemark's image also holds the reference workload.
          image: tidemark
          command: [/usr/lib/tidemark/tidemark-workload]
          args:
            - bootstrap.servers=kafka:9092
            - plugin.library.paths=/tidemark/tidemark-plugin.so
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
