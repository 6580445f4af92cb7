{{- range $listener, $port := dict "public" 8080 "admin" 8081 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "handfast.metadata" (list $ $listener) | nindent 2 }}
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    {{- include "handfast.selector" (list $ "handfast" (include "handfast.componentOf" (list $ "ingress"))) | nindent 4 }}
  ports:
    - { name: http, port: {{ $port }}, targetPort: {{ $listener }} }
{{- end }}
