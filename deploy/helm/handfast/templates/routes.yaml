{{- $name := include "handfast.name" . }}
{{- $hosts := include "handfast.hosts" . | fromJsonArray }}
{{- if include "handfast.hasIngress" . }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "handfast.metadata" (list . "") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- range $key, $value := . }}
    {{ quote $key }}: {{ include "handfast.text" $value | quote }}
    {{- end }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if hasPrefix "https:" (include "handfast.currentUrl" .) }}
  tls:
    - secretName: {{ .Values.ingress.tlsSecret | default (print $name "-public-tls") | quote }}
      hosts: {{ toJson $hosts }}
  {{- end }}
  rules:
    {{- range $hosts | default (list "") }}
    - host: {{ . | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ $name }}-public, port: { name: http } }
    {{- end }}
{{- end }}
{{- if .Values.httpRoute.parentRefs }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "handfast.metadata" (list . "") | nindent 2 }}
  {{- with .Values.httpRoute.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  parentRefs: {{- toYaml .Values.httpRoute.parentRefs | nindent 4 }}
  hostnames: {{ toJson $hosts }}
  rules:
    - backendRefs:
        - { name: {{ $name }}-public, port: 8080 }
      # None, since this one covers the whole of a reply, and would cut streams off.
      timeouts: { request: 0s }
{{- end }}
