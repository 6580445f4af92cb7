{{- if .Values.postgres.bundled }}
{{- $name := include "handfast.name" . }}
{{- $metadata := include "handfast.metadata" (list . "postgres") }}
{{- $selector := include "handfast.selector" (list . "postgres") }}
---
apiVersion: v1
kind: Service
metadata:
  {{- $metadata | nindent 2 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - { name: postgres, port: 5432 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- $metadata | nindent 2 }}
spec:
  serviceName: {{ $name }}-postgres
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "handfast.anyPod" (list . .Values.defaults) | nindent 6 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: {{ .Values.postgres.image | quote }}
          args:
            - --ssl=on
            - --ssl_cert_file=/docker-entrypoint-initdb.d/postgres.crt
            - --ssl_key_file=/docker-entrypoint-initdb.d/postgres.key
            - --max_connections=200
            # An error's detail can quote a row, and the log is out of erasure's reach.
            - --log_error_verbosity=terse
            - --log_min_error_statement=panic
          envFrom:
            - secretRef: { name: {{ $name }}-postgres-password }
          env:
            - { name: POSTGRES_DB, value: handfast }
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1] }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            # The image runs the .sql file here at its first start, and ignores the others.
            - { name: files, mountPath: /docker-entrypoint-initdb.d, readOnly: true }
            - { name: data, mountPath: /var/lib/postgresql/data }
      volumes:
        - name: files
          # Octal 0440. Postgres refuses a key that others can read.
          secret: { secretName: {{ $name }}-postgres-files, defaultMode: 288 }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.postgres.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote .Values.postgres.storage }} }
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- $metadata | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 5432 }]
      from:
        - podSelector:
            matchLabels: {{- include "handfast.selector" (list . "handfast") | nindent 14 }}
{{- end }}
{{- end }}
