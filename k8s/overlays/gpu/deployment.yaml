apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlguard
spec:
  # A spare GPU for a surge may not exist.
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
  template:
    spec:
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      containers:
        - name: sqlguard
          startupProbe:
            failureThreshold: 150
          # Analysis stays on the CPU, and CUDA's libraries need host memory.
          resources:
            requests:
              cpu: "4"
              memory: 6Gi
            limits:
              memory: 6Gi
              nvidia.com/gpu: 1
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        # For the kernels that CUDA compiles and caches.
        - name: tmp
          emptyDir:
            sizeLimit: 1Gi
