# Made from the Helm chart by `npm run manifests`. Change the chart, not this file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - gateway.yaml
configMapGenerator:
  - name: handfast-settings
    literals:
      - "HANDFAST_ADMIN_HOST=::"
      - HANDFAST_DRAIN_TIMEOUT=45s
      - HANDFAST_MONITOR_PORT=9464
      - HANDFAST_OTHER_URLS=http://handfast-public.handfast.svc:8080,http://handfast-public.handfast.svc.cluster.local:8080
      - NO_PROXY=.svc,.cluster.local
