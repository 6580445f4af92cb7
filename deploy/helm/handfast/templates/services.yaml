{{- $name := include "handfast.name" . }}
{{- range $component := include "handfast.components" . | splitList " " }}
{{- $own := include "handfast.valuesOf" (list $ $component) | fromJson }}
{{- $selector := include "handfast.selector" (list $ "handfast" $component) }}
{{- $metadata := include "handfast.metadata" (list $ $component (dict "app.kubernetes.io/component" $component)) }}
{{- $secret := include "handfast.secretOf" (list $ $component) }}
{{- $listens := has $component (list "ingress" "all") }}
{{- $readsClusterKeys := and $.Values.clusterIdentities.enabled (has $component (list "policy" "all")) }}
{{- $signsInToVault := and (has $component (list "identity" "all")) (include "handfast.hasSetting" (list $ $component "HANDFAST_VAULT_ROLE")) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- $metadata | nindent 2 }}
  {{- with $own.serviceAccountAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- $metadata | nindent 2 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ int $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
        {{- with $own.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        checksum/settings: {{ include "handfast.settings" $ | sha256sum | quote }}
        {{- if not $.Values.monitoring.enabled }}
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
        {{- end }}
        {{- with $own.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ $name }}-{{ $component }}
      automountServiceAccountToken: {{ or $readsClusterKeys $signsInToVault | empty | not }}
      # Longer than HANDFAST_DRAIN_TIMEOUT and ingress's preStop together.
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds 15 }}
      {{- include "handfast.pod" (list $ $own) | nindent 6 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
      containers:
        - {{ include "handfast.container" $ | indent 10 | trim }}
          args: [serve, {{ $component }}]
          envFrom:
            {{- if eq $component "all" }}
            # The last wins, and the file of `handfast init` has a public URL of its own.
            - secretRef: { name: {{ quote $secret }} }
            - configMapRef: { name: {{ $name }}-settings }
            {{- else }}
            - configMapRef: { name: {{ $name }}-settings }
            - secretRef: { name: {{ quote $secret }} }
            {{- end }}
            {{- with $own.envFrom }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with $own.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - { name: monitor, containerPort: 9464 }
            {{- if $listens }}
            - { name: public, containerPort: 8080 }
            - { name: admin, containerPort: 8081 }
          # Requests still come until every proxy has heard that the pod is going.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
            {{- end }}
          startupProbe:
            httpGet: { path: /readyz, port: monitor }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: monitor }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: monitor }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml $own.resources | nindent 12 }}
          {{- include "handfast.volumeMounts" (list $ $own) | nindent 10 }}
      {{- include "handfast.volumes" (list $ $own) | nindent 6 }}
{{- if $own.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- $metadata | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-{{ $component }} }
  minReplicas: {{ int $own.autoscaling.minReplicas }}
  maxReplicas: {{ int $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: {{ toJson $own.autoscaling.averageCpu }} }
{{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- $metadata | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
