apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: handfast
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: handfast }
  minReplicas: 2
  # A replica may open eight Postgres connections.
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        # A replica works on one thread, so this is 60% of what it can use.
        target: { type: AverageValue, averageValue: 600m }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: handfast
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: handfast }
