# The kubelet's probes need no rule. The guard calls nothing, so nothing may leave.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sqlguard
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: sqlguard
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              sqlguard-client: "true"
      ports:
        - port: grpc
    - from:
        - namespaceSelector:
            matchLabels:
              sqlguard-metrics: "true"
      ports:
        - port: metrics
