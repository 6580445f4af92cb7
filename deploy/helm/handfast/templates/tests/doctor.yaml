{{- $name := include "handfast.name" . }}
{{- $selector := include "handfast.selector" (list . "handfast-test") }}
apiVersion: v1
kind: Pod
metadata:
  {{- include "handfast.metadata" (list . "test" (dict "app.kubernetes.io/name" "handfast-test")) | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  {{- include "handfast.pod" (list . .Values.defaults) | nindent 2 }}
  containers:
    - {{ include "handfast.container" . | indent 6 | trim }}
      args: [doctor]
      env:
        - { name: HANDFAST_URL, value: 'http://{{ $name }}-admin:8081' }
        - name: HANDFAST_TOKEN
          valueFrom:
            secretKeyRef:
              name: {{ include "handfast.secretOf" (list . "ingress") | quote }}
              key: HANDFAST_ADMIN_TOKEN
        {{- range $setting, $value := pick (include "handfast.settings" . | fromYaml) "HTTPS_PROXY" "https_proxy" "NO_PROXY" "no_proxy" "HANDFAST_PROXY_RESOLVES" "NODE_EXTRA_CA_CERTS" }}
        - { name: {{ $setting }}, value: {{ quote $value }} }
        {{- end }}
      resources:
        requests: { cpu: 50m, memory: 128Mi }
        limits: { memory: 512Mi }
      {{- include "handfast.volumeMounts" (list . dict) | nindent 6 }}
  {{- include "handfast.volumes" (list . dict) | nindent 2 }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list . "from-test") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "handfast.selector" (list . "handfast" (include "handfast.componentOf" (list . "ingress"))) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8081 }]
      from:
        - podSelector:
            matchLabels: {{- $selector | nindent 14 }}
---
# The test also asks the public URL, wherever that leads.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list . "test") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Egress]
  egress:
    {{- include "handfast.anywhere" . | nindent 4 }}
{{- end }}
