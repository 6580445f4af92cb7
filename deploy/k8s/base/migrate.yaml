apiVersion: batch/v1
kind: Job
metadata:
  name: handfast-migrate
spec:
  # A Job cannot be changed, so it clears the way for the next version's.
  ttlSecondsAfterFinished: 60
  backoffLimit: 10
  template:
    metadata:
      labels: { app.kubernetes.io/name: handfast, app.kubernetes.io/component: migrate }
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: handfast
          image: handfast
          args: [migrate]
          envFrom:
            - secretRef: { name: handfast-migrate }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap: { name: handfast-trust, optional: true }
