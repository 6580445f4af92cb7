apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -ingress
labels:
  - pairs: { app.kubernetes.io/component: ingress }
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
                args: [serve, ingress]
                envFrom:
                  - configMapRef: { name: handfast-settings }
                  - secretRef: { name: handfast-ingress }
                ports:
                  - { name: public, containerPort: 8080 }
                  - { name: admin, containerPort: 8081 }
                # Requests still come until every proxy has heard that the pod is going.
                lifecycle:
                  preStop:
                    sleep: { seconds: 5 }
