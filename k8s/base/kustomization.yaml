# Apply an overlay, not this. The two Secrets are yours to make: see docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: sqlguard
    includeSelectors: false
    includeTemplates: true
resources:
  - deployment.yaml
  - services.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
# The name gets a hash of the content, so a changed policy rolls the pods.
configMapGenerator:
  - name: sqlguard-policy
    files:
      - policy.yaml
