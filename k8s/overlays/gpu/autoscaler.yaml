apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: sqlguard
spec:
  maxReplicas: 4
