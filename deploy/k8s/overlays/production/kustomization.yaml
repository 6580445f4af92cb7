# For a Postgres and a NATS that you run. Fill ./secrets with `handfast provision`, and set the
# image and the public host below. See docs/guides/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: handfast
resources: [../../base]
images:
  - { name: handfast, newName: registry.example.com/handfast, newTag: 0.2.0 }
configMapGenerator:
  - name: handfast-settings
    behavior: merge
    literals:
      - HANDFAST_PUBLIC_URL=https://agents.example.com
      - HANDFAST_RUNTIME_ALLOW_LIST=private
      - HANDFAST_TAP_REPLICAS=3
secretGenerator:
  - { name: handfast-ingress, envs: [secrets/ingress.env] }
  - { name: handfast-identity, envs: [secrets/identity.env] }
  - { name: handfast-registry, envs: [secrets/registry.env] }
  - { name: handfast-policy, envs: [secrets/policy.env] }
  - { name: handfast-tasks, envs: [secrets/tasks.env] }
  - { name: handfast-ledger, envs: [secrets/ledger.env] }
  - { name: handfast-migrate, envs: [secrets/migrate.env] }
patches:
  - target: { kind: Ingress }
    patch: |
      - { op: replace, path: /spec/rules/0/host, value: agents.example.com }
      - { op: replace, path: /spec/tls/0/hosts/0, value: agents.example.com }
