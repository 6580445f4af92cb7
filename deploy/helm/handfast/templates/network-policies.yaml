{{- if .Values.networkPolicy.enabled }}
{{- $gateway := include "handfast.selector" (list . "handfast") }}
{{- $listening := include "handfast.selector" (list . "handfast" (include "handfast.componentOf" (list . "ingress"))) }}
{{- $values := .Values.networkPolicy }}
---
# Nothing comes in, and only DNS goes out, unless a policy below says more.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list . "default") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list . "listeners") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $listening | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
      {{- with $values.publicFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with $values.adminFrom }}
    - ports: [{ port: 8081 }]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
{{- with $values.monitoringPeers }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list $ "monitoring") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $gateway | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 9464 }]
      from: {{- toYaml . | nindent 8 }}
  egress:
    - ports: [{ port: 4318 }]
      to: {{- toYaml . | nindent 8 }}
{{- end }}
{{- range $server, $without := dict "nats" "migrate" "postgres" "ingress" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list $ (print "to-" $server)) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $gateway | nindent 6 }}
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: NotIn, values: [{{ $without }}] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: {{ int (get $.Values $server).port }} }]
{{- end }}
---
# Agents, partners, issuers, witnesses and Vault may be anywhere. The allow-lists narrow this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list . "to-agents") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $gateway | nindent 6 }}
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values: {{ without (include "handfast.components" . | splitList " ") "ingress" | toJson }}
  policyTypes: [Egress]
  egress:
    {{- include "handfast.anywhere" . | nindent 4 }}
{{- with $values.extraEgress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "handfast.metadata" (list $ "extra-egress") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $gateway | nindent 6 }}
  policyTypes: [Egress]
  egress: {{- toYaml . | nindent 4 }}
{{- end }}
{{- end }}
