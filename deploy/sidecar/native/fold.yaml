# An empty merge. kustomization.yaml says what it is for.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
