# The same sidecar as an ordinary container, for clusters without native sidecars.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

components: [../native]

patches:
  - target: {kind: Deployment, labelSelector: tidemark-sidecar=true}
    patch: |
      - {op: test, path: /spec/template/spec/initContainers/0/name, value: tidemark}
      - {op: remove, path: /spec/template/spec/initContainers/0/restartPolicy}
      - {op: move, from: /spec/template/spec/initContainers/0, path: /spec/template/spec/containers/-}
