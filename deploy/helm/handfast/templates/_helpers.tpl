{{/* The start of every name. It leaves room for the suffixes that a StatefulSet adds. */}}
{{- define "handfast.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-handfast") (contains "handfast" .Release.Name) -}}
{{- if gt (len $name) 40 }}{{ fail "Choose a release name of at most 31 characters." }}{{ end -}}
{{- $name -}}
{{- end -}}

{{- define "handfast.labels" -}}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* Takes the root, a name's suffix, and optionally further labels. */}}
{{- define "handfast.metadata" -}}
name: {{ include "handfast.name" (first .) }}{{ with index . 1 }}-{{ . }}{{ end }}
labels:
  {{- include "handfast.labels" (first .) | nindent 2 }}
  {{- range slice . 2 }}{{ with . }}{{ toYaml . | nindent 2 }}{{ end }}{{ end }}
{{- end -}}

{{/* Takes the root, a program, and optionally a component. */}}
{{- define "handfast.selector" -}}
app.kubernetes.io/name: {{ index . 1 }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- range slice . 2 }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{- define "handfast.components" -}}
{{ eq .Values.profile "small" | ternary "all" "ingress identity registry policy tasks ledger" }}
{{- end -}}

{{/* Takes the root and a service. Gives the component that runs it. */}}
{{- define "handfast.componentOf" -}}
{{ eq (first .).Values.profile "small" | ternary "all" (last .) }}
{{- end -}}

{{/* Takes the root, and a service or `migrate`. */}}
{{- define "handfast.secretOf" -}}
{{- $ := first . -}}
{{- $component := include "handfast.componentOf" . -}}
{{- $names := $.Values.secrets.names -}}
{{ get $names (last .) | default (get $names $component) | default (print (include "handfast.name" $) "-" $component) }}
{{- end -}}

{{/* Takes the root and a component. Gives `defaults` as its entry in `services` changes them. */}}
{{- define "handfast.valuesOf" -}}
{{- $defaults := (first .).Values.defaults -}}
{{- $given := get (first .).Values.services (last .) | default dict -}}
{{- $own := mergeOverwrite (deepCopy $defaults) (deepCopy $given) -}}
{{- range list "env" "envFrom" "volumes" "volumeMounts" -}}
{{- $_ := set $own . (concat (get $defaults . | default list) (get $given . | default list)) -}}
{{- end -}}
{{ toJson $own }}
{{- end -}}

{{/* Takes the root, a service and a setting's name. Gives nothing unless that service is given it. */}}
{{- define "handfast.hasSetting" -}}
{{- $component := include "handfast.componentOf" (initial .) -}}
{{- $has := get (first .).Values.settings (last .) -}}
{{- range $variable := (include "handfast.valuesOf" (list (first .) $component) | fromJson).env -}}
{{- if eq $variable.name (last $) }}{{ $has = or $variable.value $variable.valueFrom }}{{ end -}}
{{- end -}}
{{ if $has }}true{{ end }}
{{- end -}}

{{/* Takes a value. Go would print a million as 1e+06. */}}
{{- define "handfast.text" -}}
{{ kindIs "string" . | ternary . (toJson .) }}
{{- end -}}

{{- define "handfast.currentUrl" -}}
{{ .Values.settings.HANDFAST_MOVED_TO | default .Values.publicUrl | trim | lower }}
{{- end -}}

{{- define "handfast.isLoopback" -}}
{{ if regexMatch `^(localhost|127\.[0-9.]+|::1)$` (urlParse (include "handfast.currentUrl" .)).hostname }}true{{ end }}
{{- end -}}

{{/* As JSON. A route cannot name an address, so a current URL with one gives no hosts. */}}
{{- define "handfast.hosts" -}}
{{- $address := `^[0-9.]+$|:` -}}
{{- $current := (urlParse (include "handfast.currentUrl" .)).hostname -}}
{{- $first := (urlParse .Values.publicUrl).hostname | lower -}}
{{- $hosts := concat (list $current (regexMatch $address $first | ternary $current $first)) .Values.extraHosts -}}
{{ regexMatch $address $current | ternary list (uniq $hosts) | toJson }}
{{- end -}}

{{- define "handfast.hasIngress" -}}
{{- if eq (toString .Values.ingress.enabled) "auto" -}}
{{ if not (or (include "handfast.isLoopback" .) .Values.httpRoute.parentRefs) }}true{{ end }}
{{- else if .Values.ingress.enabled }}true{{ end -}}
{{- end -}}

{{- define "handfast.settings" -}}
{{- $own := dict
  "HANDFAST_PUBLIC_URL" .Values.publicUrl
  "HANDFAST_ADMIN_HOST" "::"
  "HANDFAST_MONITOR_PORT" "9464"
  "HANDFAST_DRAIN_TIMEOUT" (printf "%ds" (int .Values.drainSeconds)) -}}
{{- if .Values.clusterIdentities.enabled -}}
{{- $_ := set $own "HANDFAST_CLUSTER_AUDIENCE" .Values.clusterIdentities.audience -}}
{{- end -}}
{{- range $name, $value := .Values.settings -}}
{{- $_ := set $own $name (include "handfast.text" $value) -}}
{{- end -}}
{{- /* What is in the cluster stays there: callers of the Service, and requests to the API server. */ -}}
{{- $service := printf "http://%s-public.%s.svc" (include "handfast.name" .) .Release.Namespace -}}
{{- range $name, $ours := dict
  "HANDFAST_OTHER_URLS" (printf "%s:8080,%s.cluster.local:8080" $service $service)
  (empty $own.no_proxy | ternary "NO_PROXY" "no_proxy") ".svc,.cluster.local" -}}
{{- $_ := set $own $name (list (get $own $name) $ours | compact | join ",") -}}
{{- end -}}
{{ toYaml $own }}
{{- end -}}

{{/* These two take the root, and `defaults` or what a service makes of it. */}}
{{- define "handfast.pod" -}}
{{ include "handfast.anyPod" . }}
securityContext:
  runAsNonRoot: true
  seccompProfile: { type: RuntimeDefault }
{{- end -}}

{{- define "handfast.anyPod" -}}
# Service links would put stray variables in the environment.
enableServiceLinks: false
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "handfast.container" -}}
name: handfast
{{- with .Values.image }}
image: {{ print .repository (empty .digest | ternary (print ":" (include "handfast.text" .tag)) (print "@" .digest)) | quote }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end -}}

{{/* These two take the root, and `defaults` or what a service makes of it. */}}
{{- define "handfast.volumeMounts" -}}
volumeMounts:
  - { name: trust, mountPath: /etc/handfast/trust, readOnly: true }
  {{- with (last .).volumeMounts }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end -}}

{{- define "handfast.volumes" -}}
{{- $ := first . -}}
volumes:
  - name: trust
    configMap:
      name: {{ $.Values.trustConfigMap | default (print (include "handfast.name" $) "-trust") | quote }}
      optional: {{ empty $.Values.trustConfigMap }}
  {{- with (last .).volumes }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end -}}

{{- define "handfast.anywhere" -}}
- to:
    - namespaceSelector: {}
    # Not link-local, where clouds serve a node's credentials.
    - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
    - ipBlock: { cidr: '2000::/3' }
{{- end -}}
