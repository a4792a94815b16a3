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

  # A merge would mix the default TIDEMARK_APPLICATION into the application's own, and no patch can ask whether there
  # is one. But any merge, even an empty one, folds variables of one name into the last, in the place of the first.
  # So the default goes first to pick the value, and that value then goes last, to keep the order that $(NAME) needs.
  - target: *deployments
    patch: |
      - {op: test, path: /spec/template/spec/containers/0/env/0/name, value: tidemark-default}
      - {op: copy, from: /spec/template/spec/containers/0/env, path: /tidemark-own-env}
      - {op: remove, path: /tidemark-own-env/0}
      - {op: replace, path: /spec/template/spec/containers/0/env/0/name, value: TIDEMARK_APPLICATION}
  - target: *deployments
    path: fold.yaml
  - target: *deployments
    patch: |
      - {op: move, from: /spec/template/spec/containers/0/env/0, path: /tidemark-own-env/-}
      - {op: move, from: /tidemark-own-env, path: /spec/template/spec/containers/0/env}
  - target: *deployments
    path: fold.yaml
