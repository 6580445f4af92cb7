# Nothing comes in, and only DNS goes out, unless a policy below says more.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: listeners
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: ingress }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
    - ports: [{ port: 8081 }]
      from:
        - namespaceSelector:
            matchLabels: { handfast/admin: 'true' }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: monitoring
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: handfast }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 9464 }]
      from:
        - namespaceSelector:
            matchLabels: { handfast/monitoring: 'true' }
  egress:
    - ports: [{ port: 4318 }]
      to:
        - namespaceSelector:
            matchLabels: { handfast/monitoring: 'true' }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-nats
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: handfast }
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: NotIn, values: [migrate] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 4222 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: handfast }
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: NotIn, values: [ingress] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
---
# Runtimes, peers and push receivers may be anywhere. The services' allow-lists narrow this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-agents
spec:
  podSelector:
    matchExpressions:
      - {
          key: app.kubernetes.io/component,
          operator: In,
          values: [identity, registry, policy, tasks],
        }
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
        - ipBlock: { cidr: '2000::/3' }
