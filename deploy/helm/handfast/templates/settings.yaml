apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "handfast.metadata" (list . "settings") | nindent 2 }}
data:
  {{- include "handfast.settings" . | nindent 2 }}
