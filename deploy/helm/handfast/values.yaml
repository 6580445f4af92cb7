# These defaults are a trial. values-production.yaml has what differs on your own servers.
# No value is a secret. See docs/guides/kubernetes.md.

# Where callers reach the gateway. The first start ties the data to it.
publicUrl: ''
# Hosts to route besides its own and that of HANDFAST_MOVED_TO, such as agents' own domains.
extraHosts: []

# `full` is a Deployment for each of the six services. `small` is one Deployment, named `all`.
profile: full

image:
  repository: handfast
  tag: local
  # Takes the place of the tag.
  digest: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# The environment of every service. See docs/reference/settings.md.
settings:
  HANDFAST_RUNTIME_ALLOW_LIST: private

# Whether this cluster's service accounts can call as hosted agents, and their tokens' audience.
clusterIdentities:
  enabled: false
  audience: handfast

secrets:
  # Whether the chart makes the Secrets. It can do so only for the bundled servers.
  generate: true
  # Existing Secrets, by service, `all` or `migrate`. The default is RELEASE-SERVICE.
  names: {}

# An existing ConfigMap of CA files, mounted at /etc/handfast/trust. The default is RELEASE-trust.
trustConfigMap: ''

# `port` is for the network policies. The rest is for the bundled server.
postgres:
  bundled: true
  port: 5432
  image: postgres:17
  storage: 10Gi
  storageClass: ''
nats:
  bundled: true
  port: 4222
  image: nats:2.10-alpine

migrate:
  # False makes it a plain Job, for tools that run no hooks.
  hook: true

# What each Deployment has, unless `services` says otherwise. Variables and volumes add up.
defaults:
  # Without autoscaling.
  replicas: 1
  autoscaling:
    enabled: false
    minReplicas: 2
    # A replica of one service may open eight Postgres connections.
    maxReplicas: 4
    # A replica works on one thread, so this is 60% of what it can use.
    averageCpu: 600m
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    # For the default limits. See docs/guides/operations.md#memory.
    limits: { memory: 1536Mi }
  env: []
  envFrom: []
  volumes: []
  volumeMounts: []
  podLabels: {}
  podAnnotations: {}
  serviceAccountAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''

services:
  tasks:
    resources:
      limits: { memory: 3Gi }
  all:
    resources:
      requests: { memory: 512Mi }
      limits: { memory: 4608Mi }
  migrate:
    resources:
      limits: { memory: 512Mi }

# How long a stopping replica goes on with its work. Its grace period is 15 s more.
drainSeconds: 45

ingress:
  # `auto` makes one unless the public URL is on loopback, or there is an HTTPRoute.
  enabled: auto
  className: nginx
  # The certificate of an https public URL. The default is RELEASE-public-tls.
  tlsSecret: ''
  # At the most that the gateway can be set to, so that its own limits are the ones that apply.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 64m
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3660'
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'

# Gateway API. Naming a Gateway here makes an HTTPRoute.
httpRoute:
  parentRefs: []
  annotations: {}

networkPolicy:
  enabled: true
  # Who may reach the public listener. Empty is anyone.
  publicFrom: []
  adminFrom:
    - namespaceSelector:
        matchLabels: { handfast/admin: 'true' }
  # Who may scrape metrics, and be sent traces.
  monitoringPeers:
    - namespaceSelector:
        matchLabels: { handfast/monitoring: 'true' }
  # Further egress rules, for every pod of the gateway.
  extraEgress: []

monitoring:
  # A ServiceMonitor, a PrometheusRule and the dashboard's ConfigMap.
  enabled: false
  # Those by which your Prometheus selects the first two.
  labels: {}
  interval: 15s
  dashboardLabels: { grafana_dashboard: '1' }
