{{- $own := include "handfast.valuesOf" (list . "migrate") | fromJson -}}
{{- /* A hook before the install would wait for ever for a Postgres that the install brings. */ -}}
{{- $isHook := and .Values.migrate.hook (not (and .Values.postgres.bundled .Release.IsInstall)) -}}
{{- /* A hook runs before the Secrets are updated, so this name must not change with the profile. */ -}}
{{- $secret := .Values.secrets.generate | ternary (print (include "handfast.name" .) "-migrate") (include "handfast.secretOf" (list . "migrate")) -}}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "handfast.metadata" (list . (and .Values.migrate.hook (not $isHook) | ternary "first-migration" "migrate")) | nindent 2 }}
  {{- if $isHook }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
  {{- end }}
spec:
  {{- if not .Values.migrate.hook }}
  # A Job cannot be changed, so it clears the way for the next version's.
  ttlSecondsAfterFinished: 60
  {{- end }}
  backoffLimit: {{ $isHook | ternary 3 10 }}
  template:
    metadata:
      labels:
        {{- include "handfast.selector" (list . "handfast" "migrate") | nindent 8 }}
        {{- with $own.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $own.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      # A pod that has failed stays, with the reason in its log.
      restartPolicy: Never
      automountServiceAccountToken: false
      {{- include "handfast.pod" (list . $own) | nindent 6 }}
      containers:
        - {{ include "handfast.container" . | indent 10 | trim }}
          args: [migrate]
          envFrom:
            - secretRef: { name: {{ quote $secret }} }
            {{- with $own.envFrom }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with $own.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          resources: {{- toYaml $own.resources | nindent 12 }}
          {{- include "handfast.volumeMounts" (list . $own) | nindent 10 }}
      {{- include "handfast.volumes" (list . $own) | nindent 6 }}
