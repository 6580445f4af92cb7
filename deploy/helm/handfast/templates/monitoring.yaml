{{- if .Values.monitoring.enabled }}
{{- $name := include "handfast.name" . }}
{{- $selector := include "handfast.selector" (list . "handfast") }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "handfast.metadata" (list . "monitor" (dict "app.kubernetes.io/name" "handfast")) | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- $selector | nindent 4 }}
  ports:
    - { name: monitor, port: 9464, targetPort: monitor }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "handfast.metadata" (list . "" .Values.monitoring.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  endpoints:
    - port: monitor
      interval: {{ .Values.monitoring.interval }}
      # The operator's own `service` label would displace the one that the alerts read.
      relabelings:
        - { action: labeldrop, regex: service }
---
{{- /* Each rule reads this release's metrics alone, or a healthy gateway would hide a failed one. */}}
{{- $scope := printf `namespace="%s",job="%s-monitor"` .Release.Namespace $name }}
{{- $alerts := .Files.Get "files/alerts.yml" | fromYaml }}
{{- range $alerts.groups }}
{{- range .rules }}
{{- $scoped := regexReplaceAll `\b(handfast_\w+)(?:\{([^}]*)\})?` .expr (print "${1}{" $scope ",${2}}") }}
{{- $_ := set . "expr" (replace ",}" "}" $scoped) }}
{{- $_ := set .labels "namespace" $.Release.Namespace }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "handfast.metadata" (list . "" .Values.monitoring.labels) | nindent 2 }}
spec: {{- toYaml $alerts | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "handfast.metadata" (list . "dashboard" .Values.monitoring.dashboardLabels) | nindent 2 }}
data:
  handfast.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
