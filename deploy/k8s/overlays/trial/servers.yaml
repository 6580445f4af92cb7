# Made from the Helm chart by `npm run manifests`. Change the chart, not this file.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: postgres
  policyTypes: [ Ingress ]
  ingress:
    - ports: [ { port: 5432 } ]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector:
    app.kubernetes.io/name: postgres
  ports:
    - { name: postgres, port: 5432 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels:
      app.kubernetes.io/name: postgres
  template:
    metadata:
      labels:
        app.kubernetes.io/name: postgres
    spec:
      automountServiceAccountToken: false
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: "postgres:17"
          args:
            - --ssl=on
            - --ssl_cert_file=/docker-entrypoint-initdb.d/postgres.crt
            - --ssl_key_file=/docker-entrypoint-initdb.d/postgres.key
            - --max_connections=200
            # An error's detail can quote a row, and the log is out of erasure's reach.
            - --log_error_verbosity=terse
            - --log_min_error_statement=panic
          envFrom:
            - secretRef: { name: postgres-password }
          env:
            - { name: POSTGRES_DB, value: handfast }
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
          readinessProbe:
            exec: { command: [ pg_isready, --host=127.0.0.1 ] }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ ALL ] }
          volumeMounts:
            # The image runs the .sql file here at its first start, and ignores the others.
            - { name: files, mountPath: /docker-entrypoint-initdb.d, readOnly: true }
            - { name: data, mountPath: /var/lib/postgresql/data }
      volumes:
        - name: files
          # Octal 0440. Postgres refuses a key that others can read.
          secret: { secretName: postgres-files, defaultMode: 288 }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ ReadWriteOnce ]
        resources:
          requests: { storage: "10Gi" }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: nats
  policyTypes: [ Ingress ]
  ingress:
    - ports: [ { port: 4222 } ]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
        - namespaceSelector:
            matchLabels:
              handfast/monitoring: "true"
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  selector:
    app.kubernetes.io/name: nats
  ports:
    - { name: client, port: 4222 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats
  selector:
    matchLabels:
      app.kubernetes.io/name: nats
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nats
    spec:
      automountServiceAccountToken: false
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: nats
          image: "nats:2.10-alpine"
          workingDir: /etc/nats
          args: [ --config, nats.conf, --store_dir, /data, --http_port, '8222' ]
          readinessProbe:
            httpGet: { path: /healthz, port: 8222 }
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          volumeMounts:
            - { name: files, mountPath: /etc/nats, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: files
          secret: { secretName: nats-files }
        # The services fill an empty NATS again from Postgres.
        - name: data
          emptyDir: {}
