apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - ingress
  - identity
  - registry
  - policy
  - tasks
  - ledger
  - migrate.yaml
  - listeners.yaml
  - network-policies.yaml
configMapGenerator:
  - name: handfast-settings
    literals:
      - HANDFAST_ADMIN_HOST=0.0.0.0
      - HANDFAST_MONITOR_PORT=9464
      - HANDFAST_DRAIN_TIMEOUT=45s
