apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlguard
spec:
  # No replicas: the autoscaler owns the number, and applying one would reset it.
  selector:
    matchLabels:
      app.kubernetes.io/name: sqlguard
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause before SIGTERM, ten seconds for calls under way, then telemetry's last export.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: sqlguard
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: sqlguard
      containers:
        - name: sqlguard
          image: sqlguard
          args:
            - serve
            - --host=0.0.0.0
            - --port=50051
            - --health-port=50052
            - --max-connection-age=2m
            - --policy=/etc/sqlguard/policy/policy.yaml
            - --tls-cert=/etc/sqlguard/tls/tls.crt
            - --tls-key=/etc/sqlguard/tls/tls.key
            - --token-file=/etc/sqlguard/tokens/tokens
          env:
            - name: OTEL_METRICS_EXPORTER
              value: prometheus
            - name: OTEL_EXPORTER_PROMETHEUS_HOST
              value: 0.0.0.0
            - name: OTEL_EXPORTER_PROMETHEUS_PORT
              value: "9464"
            # With no CPU limit the JVM would make threads for every core of the node.
            - name: CORES
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
                  divisor: "1"
            - name: JAVA_OPTS
              value: -XX:ActiveProcessorCount=$(CORES)
            - name: MALLOC_ARENA_MAX
              value: $(CORES)
          ports:
            - name: grpc
              containerPort: 50051
            - name: health
              containerPort: 50052
            - name: metrics
              containerPort: 9464
          # The ports open once the models are warm.
          startupProbe:
            grpc:
              port: 50052
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          # Not sqlguard.v1.Model: a guard whose model has failed still answers, by strict rules.
          readinessProbe:
            grpc:
              port: 50052
              service: sqlguard.v1.Guard
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          livenessProbe:
            grpc:
              port: 50052
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Keeps serving until the Services have stopped naming this pod.
            preStop:
              sleep:
                seconds: 10
          resources:
            requests:
              cpu: "2"
              memory: 1536Mi
            # No CPU limit: throttling would spend a check's time budget.
            limits:
              memory: 1536Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: policy
              mountPath: /etc/sqlguard/policy
              readOnly: true
            - name: tls
              mountPath: /etc/sqlguard/tls
              readOnly: true
            - name: tokens
              mountPath: /etc/sqlguard/tokens
              readOnly: true
      volumes:
        - name: policy
          configMap:
            name: sqlguard-policy
        - name: tls
          secret:
            secretName: sqlguard-tls
            defaultMode: 0440
        - name: tokens
          secret:
            secretName: sqlguard-tokens
            defaultMode: 0440
