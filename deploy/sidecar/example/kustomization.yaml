# The reference workload with the sidecar, which also watches the lag of the workload's own groups.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [deployment.yaml]
components: [../native]

patches:
  - path: sidecar-config.yaml

# No image is published: build deploy/Dockerfile, push it, and name it here.
images:
  - {name: tidemark, newName: registry.example.com/tidemark, newTag: 0.1.0}
