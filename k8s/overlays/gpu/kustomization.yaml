apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sqlguard
resources:
  - ../../base
# No image is published. Build the Dockerfile's gpu target and put its name here.
images:
  - name: sqlguard
    newName: registry.example.com/sqlguard
    newTag: 0.1.0-gpu
patches:
  - target:
      kind: Deployment
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --device=gpu
  - path: deployment.yaml
  - path: autoscaler.yaml
