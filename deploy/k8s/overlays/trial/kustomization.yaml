# Brings one Postgres and one NATS, both with TLS, and is reached by port-forward. Fill ./secrets
# with `handfast provision` and make-certificates.sh. See docs/guides/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: handfast
resources: [../../base, servers.yaml]
images:
  - { name: handfast, newTag: local }
configMapGenerator:
  - name: handfast-settings
    behavior: merge
    literals:
      - HANDFAST_PUBLIC_URL=http://127.0.0.1:8080
      - HANDFAST_RUNTIME_ALLOW_LIST=private
  - { name: handfast-trust, files: [secrets/ca.crt] }
secretGenerator:
  - { name: handfast-ingress, envs: [secrets/ingress.env] }
  - { name: handfast-identity, envs: [secrets/identity.env] }
  - { name: handfast-registry, envs: [secrets/registry.env] }
  - { name: handfast-policy, envs: [secrets/policy.env] }
  - { name: handfast-tasks, envs: [secrets/tasks.env] }
  - { name: handfast-ledger, envs: [secrets/ledger.env] }
  - { name: handfast-migrate, envs: [secrets/migrate.env] }
  - { name: postgres-password, envs: [secrets/postgres.env] }
  - name: postgres-files
    files: [secrets/postgres-roles.sql, secrets/postgres.crt, secrets/postgres.key]
  - name: nats-files
    files: [nats.conf, secrets/nats-users.conf, secrets/nats.crt, secrets/nats.key]
patches:
  - target: { kind: HorizontalPodAutoscaler }
    patch: |
      - { op: replace, path: /spec/minReplicas, value: 1 }
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m }
  - patch: |
      $patch: delete
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: { name: handfast }
