apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -tasks
labels:
  - pairs: { app.kubernetes.io/component: tasks }
    includeSelectors: true
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: handfast }
      spec:
        template:
          spec:
            containers:
              - name: handfast
                args: [serve, tasks]
                envFrom:
                  - configMapRef: { name: handfast-settings }
                  - secretRef: { name: handfast-tasks }
                resources:
                  limits: { memory: 3Gi }
