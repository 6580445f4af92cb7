apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app.kubernetes.io/name: handfast }
  template:
    metadata:
      labels: { app.kubernetes.io/name: handfast }
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '9464' }
    spec:
      automountServiceAccountToken: false
      # Service links would put stray HANDFAST_* variables in the environment.
      enableServiceLinks: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: handfast }
      containers:
        - name: handfast
          image: handfast
          ports:
            - { name: monitor, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /readyz, port: monitor }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: monitor }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: monitor }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            # For the default limits. See docs/operations.md#memory.
            limits: { memory: 1536Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap: { name: handfast-trust, optional: true }
