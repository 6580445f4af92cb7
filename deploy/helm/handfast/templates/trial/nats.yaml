{{- if .Values.nats.bundled }}
{{- $name := include "handfast.name" . }}
{{- $metadata := include "handfast.metadata" (list . "nats") }}
{{- $selector := include "handfast.selector" (list . "nats") }}
---
apiVersion: v1
kind: Service
metadata:
  {{- $metadata | nindent 2 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - { name: client, port: 4222 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- $metadata | nindent 2 }}
spec:
  serviceName: {{ $name }}-nats
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "handfast.anyPod" (list . .Values.defaults) | nindent 6 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: nats
          image: {{ .Values.nats.image | quote }}
          workingDir: /etc/nats
          args: [--config, nats.conf, --store_dir, /data, --http_port, '8222']
          readinessProbe:
            httpGet: { path: /healthz, port: 8222 }
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: files, mountPath: /etc/nats, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: files
          secret: { secretName: {{ $name }}-nats-files }
        # The services fill an empty NATS again from Postgres.
        - name: data
          emptyDir: {}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- $metadata | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 4222 }]
      from:
        - podSelector:
            matchLabels: {{- include "handfast.selector" (list . "handfast") | nindent 14 }}
        {{- with .Values.networkPolicy.monitoringPeers }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
{{- end }}
