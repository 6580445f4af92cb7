# Keeps an agent from being called around the gateway: its pods take connections from Handfast only.
# Apply it in the agent's namespace, with your agent's label and port, and the gateway's namespace.
# Policies add up, so no other may admit callers to these pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: billing-behind-handfast
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: billing }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 9000 }]
      from:
        # One entry, so that both must hold. Anyone could give a pod of their own these labels.
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: handfast }
          podSelector:
            matchLabels: { app.kubernetes.io/name: handfast }
            matchExpressions:
              # Tasks delivers calls, and identity and registry fetch cards. `all` is the small profile.
              - key: app.kubernetes.io/component
                operator: In
                values: [tasks, identity, registry, all]
