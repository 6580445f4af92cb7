{{- /* What the schema could refuse, but not explain. */ -}}
{{- if not .Values.publicUrl }}
{{- fail "Set publicUrl to where callers will reach the gateway. For a port-forward, that is http://127.0.0.1:8080." }}
{{- end }}

{{- /* A list, since several services may each have a variable of one name. */}}
{{- $given := list }}
{{- range $name, $value := .Values.settings }}{{ $given = append $given (dict "name" $name "value" $value) }}{{ end }}
{{- range append (values .Values.services) .Values.defaults }}
{{- range .env }}{{ if .value }}{{ $given = append $given . }}{{ end }}{{ end }}
{{- end }}
{{- range $given }}
{{- $name := .name }}
{{- /* A proxy's URL may have no scheme, and Postgres takes a password as a parameter too. */}}
{{- $signedIn := hasSuffix "_PROXY" (upper $name) | ternary `@` `://[^/\s]*@|[?&]password=` }}
{{- if and .value (or (regexMatch `^(DATABASE|NATS)_URL$|_(MASTER_KEY|TOKEN|SECRET)$|PASSWORD$|^OTEL_.*_HEADERS$` $name) (regexMatch $signedIn (toString .value))) }}
{{- fail (print $name " holds a secret, which Helm would keep in the release. Put it in a Secret, and name that in services.NAME.envFrom.") }}
{{- end }}
{{- end }}

{{- $instead := dict "HANDFAST_PUBLIC_URL" "publicUrl" "HANDFAST_DRAIN_TIMEOUT" "drainSeconds" "HANDFAST_CLUSTER_AUDIENCE" "clusterIdentities" }}
{{- range $given }}
{{- $name := .name }}
{{- if hasKey $instead $name }}
{{- fail (printf "Give %s as the value %s." $name (get $instead $name)) }}
{{- else if regexMatch `^HANDFAST_(ADMIN_|MONITOR_)?PORT$` $name }}
{{- fail (print $name " cannot be set, since the Services, probes and network policies name the ports.") }}
{{- end }}
{{- end }}

{{- $running := include "handfast.components" . | splitList " " }}
{{- range $name, $own := omit .Values.services "migrate" }}
{{- if and (not (has $name $running)) (omit $own "resources") }}
{{- fail (printf "services.%s has no effect in the %s profile, which runs %s." $name $.Values.profile (join ", " $running)) }}
{{- end }}
{{- end }}

{{- range $server, $port := dict "postgres" 5432 "nats" 4222 }}
{{- if and (get $.Values $server).bundled (ne (int (get $.Values $server).port) $port) }}
{{- fail (printf "%s.port is for a server of your own. The bundled one listens on %d." $server $port) }}
{{- end }}
{{- end }}
