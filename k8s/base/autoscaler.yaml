apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sqlguard
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: sqlguard
  minReplicas: 2
  maxReplicas: 10
  metrics:
    # Queues, and so latency, grow quickly past about half of saturation.
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 50
  behavior:
    # A new pod is busy compiling, and gets its share of calls only as connections age.
    scaleUp:
      stabilizationWindowSeconds: 60
    scaleDown:
      stabilizationWindowSeconds: 300
