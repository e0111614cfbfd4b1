# One address, balanced by connection.
apiVersion: v1
kind: Service
metadata:
  name: sqlguard
spec:
  selector:
    app.kubernetes.io/name: sqlguard
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      # Tells a mesh that the server ends TLS itself.
      appProtocol: tls
---
# Every ready pod's address, for clients that balance by call, and for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: sqlguard-headless
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: sqlguard
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: tls
    - name: metrics
      port: 9464
      targetPort: metrics
