# Made from the Helm chart by `npm run manifests`. Change the chart, not this file.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast-ingress
  labels:
    app.kubernetes.io/component: ingress
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: ingress
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast-identity
  labels:
    app.kubernetes.io/component: identity
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: identity
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast-registry
  labels:
    app.kubernetes.io/component: registry
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: registry
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast-policy
  labels:
    app.kubernetes.io/component: policy
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: policy
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast-tasks
  labels:
    app.kubernetes.io/component: tasks
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: tasks
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast-ledger
  labels:
    app.kubernetes.io/component: ledger
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: ledger
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: handfast-ingress
  labels:
    app.kubernetes.io/component: ingress
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: handfast-identity
  labels:
    app.kubernetes.io/component: identity
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: handfast-registry
  labels:
    app.kubernetes.io/component: registry
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: handfast-policy
  labels:
    app.kubernetes.io/component: policy
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: handfast-tasks
  labels:
    app.kubernetes.io/component: tasks
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: handfast-ledger
  labels:
    app.kubernetes.io/component: ledger
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast-ingress
  labels:
    app.kubernetes.io/component: ingress
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: ingress
  template:
    metadata:
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: ingress
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      serviceAccountName: handfast-ingress
      automountServiceAccountToken: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
              app.kubernetes.io/component: ingress
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ serve, ingress ]
          envFrom:
            - configMapRef: { name: handfast-settings }
            - secretRef: { name: "handfast-ingress" }
          ports:
            - { name: monitor, containerPort: 9464 }
            - { name: public, containerPort: 8080 }
            - { name: admin, containerPort: 8081 }
          # Requests still come until every proxy has heard that the pod is going.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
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
            limits:
              memory: 1536Mi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast-identity
  labels:
    app.kubernetes.io/component: identity
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: identity
  template:
    metadata:
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: identity
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      serviceAccountName: handfast-identity
      automountServiceAccountToken: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
              app.kubernetes.io/component: identity
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ serve, identity ]
          envFrom:
            - configMapRef: { name: handfast-settings }
            - secretRef: { name: "handfast-identity" }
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
            limits:
              memory: 1536Mi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast-registry
  labels:
    app.kubernetes.io/component: registry
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: registry
  template:
    metadata:
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: registry
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      serviceAccountName: handfast-registry
      automountServiceAccountToken: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
              app.kubernetes.io/component: registry
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ serve, registry ]
          envFrom:
            - configMapRef: { name: handfast-settings }
            - secretRef: { name: "handfast-registry" }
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
            limits:
              memory: 1536Mi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast-policy
  labels:
    app.kubernetes.io/component: policy
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: policy
  template:
    metadata:
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: policy
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      serviceAccountName: handfast-policy
      automountServiceAccountToken: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
              app.kubernetes.io/component: policy
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ serve, policy ]
          envFrom:
            - configMapRef: { name: handfast-settings }
            - secretRef: { name: "handfast-policy" }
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
            limits:
              memory: 1536Mi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast-tasks
  labels:
    app.kubernetes.io/component: tasks
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: tasks
  template:
    metadata:
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: tasks
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      serviceAccountName: handfast-tasks
      automountServiceAccountToken: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
              app.kubernetes.io/component: tasks
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ serve, tasks ]
          envFrom:
            - configMapRef: { name: handfast-settings }
            - secretRef: { name: "handfast-tasks" }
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
            limits:
              memory: 3Gi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: handfast-ledger
  labels:
    app.kubernetes.io/component: ledger
spec:
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: ledger
  template:
    metadata:
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: ledger
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
    spec:
      serviceAccountName: handfast-ledger
      automountServiceAccountToken: false
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: 60
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: handfast
              app.kubernetes.io/component: ledger
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ serve, ledger ]
          envFrom:
            - configMapRef: { name: handfast-settings }
            - secretRef: { name: "handfast-ledger" }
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
            limits:
              memory: 1536Mi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast-ingress
  labels:
    app.kubernetes.io/component: ingress
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast-ingress }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "600m" }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast-identity
  labels:
    app.kubernetes.io/component: identity
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast-identity }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "600m" }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast-registry
  labels:
    app.kubernetes.io/component: registry
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast-registry }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "600m" }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast-policy
  labels:
    app.kubernetes.io/component: policy
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast-policy }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "600m" }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast-tasks
  labels:
    app.kubernetes.io/component: tasks
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast-tasks }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "600m" }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast-ledger
  labels:
    app.kubernetes.io/component: ledger
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast-ledger }
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: "600m" }
---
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
      labels:
        app.kubernetes.io/name: handfast
        app.kubernetes.io/component: migrate
    spec:
      # A pod that has failed stays, with the reason in its log.
      restartPolicy: Never
      automountServiceAccountToken: false
      # Service links would put stray variables in the environment.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: handfast
          image: "handfast:local"
          imagePullPolicy: IfNotPresent
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ ALL ] }
          args: [ migrate ]
          envFrom:
            - secretRef: { name: "handfast-migrate" }
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
      volumes:
        - name: trust
          configMap:
            name: "handfast-trust"
            optional: true
---
apiVersion: v1
kind: Service
metadata:
  name: handfast-admin
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    app.kubernetes.io/name: handfast
    app.kubernetes.io/component: ingress
  ports:
    - { name: http, port: 8081, targetPort: admin }
---
apiVersion: v1
kind: Service
metadata:
  name: handfast-public
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    app.kubernetes.io/name: handfast
    app.kubernetes.io/component: ingress
  ports:
    - { name: http, port: 8080, targetPort: public }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: handfast
  annotations:
    "nginx.ingress.kubernetes.io/proxy-body-size": "64m"
    "nginx.ingress.kubernetes.io/proxy-buffering": "off"
    "nginx.ingress.kubernetes.io/proxy-read-timeout": "3660"
    "nginx.ingress.kubernetes.io/proxy-request-buffering": "off"
spec:
  ingressClassName: "nginx"
  tls:
    - secretName: "handfast-public-tls"
      hosts: [ "agents.example.com" ]
  rules:
    - host: "agents.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: handfast-public, port: { name: http } }
---
# Nothing comes in, and only DNS goes out, unless a policy below says more.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [ Ingress, Egress ]
  egress:
    - ports: [ { port: 53, protocol: UDP }, { port: 53, protocol: TCP } ]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: listeners
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: handfast
      app.kubernetes.io/component: ingress
  policyTypes: [ Ingress ]
  ingress:
    - ports: [ { port: 8080 } ]
    - ports: [ { port: 8081 } ]
      from:
        - namespaceSelector:
            matchLabels:
              handfast/admin: "true"
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: handfast
  policyTypes: [ Ingress, Egress ]
  ingress:
    - ports: [ { port: 9464 } ]
      from:
        - namespaceSelector:
            matchLabels:
              handfast/monitoring: "true"
  egress:
    - ports: [ { port: 4318 } ]
      to:
        - namespaceSelector:
            matchLabels:
              handfast/monitoring: "true"
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-nats
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: handfast
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: NotIn, values: [ migrate ] }
  policyTypes: [ Egress ]
  egress:
    - ports: [ { port: 4222 } ]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: handfast
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: NotIn, values: [ ingress ] }
  policyTypes: [ Egress ]
  egress:
    - ports: [ { port: 5432 } ]
---
# Agents, partners, issuers, witnesses and Vault may be anywhere. The allow-lists narrow this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-agents
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: handfast
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: [ "identity", "registry", "policy", "tasks", "ledger" ]
  policyTypes: [ Egress ]
  egress:
    - to:
        - namespaceSelector: {}
        # Not link-local, where clouds serve a node's credentials.
        - ipBlock: { cidr: 0.0.0.0/0, except: [ 169.254.0.0/16 ] }
        - ipBlock: { cidr: '2000::/3' }
