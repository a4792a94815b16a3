# Adds Tidemark as a native sidecar to each Deployment that has the label tidemark-sidecar=true.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources: [podmonitor.yaml]

configMapGenerator:
  - name: tidemark-sidecar
    files: [tidemark.toml]

# A merge finds a container by its name, and the application's is not known here. So its first container borrows a
# known name for the length of the merge.
patches:
  - target: &deployments {kind: Deployment, labelSelector: tidemark-sidecar=true}
    patch: |
      - {op: copy, from: /spec/template/spec/containers/0/name, path: /metadata/labels/tidemark-own-name}
      - {op: replace, path: /spec/template/spec/containers/0/name, value: tidemark-application}
  - target: *deployments
    path: pod.yaml
  - target: *deployments
    patch: |
      - {op: move, from: /metadata/labels/tidemark-own-name, path: /spec/template/spec/containers/0/name}
