{{- if .Values.secrets.generate }}
{{- if not (and .Values.postgres.bundled .Values.nats.bundled) }}
{{- fail "The chart cannot make Secrets for a server of your own. Set secrets.generate=false, and make them with `handfast provision`." }}
{{- end }}
{{- if or .Values.secrets.names .Values.trustConfigMap }}
{{- fail "secrets.names and trustConfigMap name what you have made. Set secrets.generate=false with them." }}
{{- end }}
{{- $name := include "handfast.name" . }}
{{- $seed := dict }}
{{- range $key, $value := (lookup "v1" "Secret" .Release.Namespace (print $name "-seed")).data }}
{{- $_ := set $seed $key (b64dec $value) }}
{{- end }}
{{- if not $seed }}
{{- $_ := set $seed "master-key" (randBytes 32) }}
{{- range list "admin-token" "superuser-password" "postgres-password" "nats-password" }}
{{- $_ := set $seed . (randAlphaNum 43) }}
{{- end }}
{{- $ca := genCAWithKey "Handfast trial CA" 3650 (genPrivateKey "ecdsa") }}
{{- $_ := set $seed "ca.crt" $ca.Cert }}
{{- range list "postgres" "nats" }}
{{- $host := print $name "-" . }}
{{- $signed := genSignedCertWithKey $host nil (list $host (print $host "." $.Release.Namespace ".svc")) 3650 $ca (genPrivateKey "ecdsa") }}
{{- $_ := set $seed (print . ".crt") $signed.Cert }}
{{- $_ := set $seed (print . ".key") $signed.Key }}
{{- end }}
{{- end }}

{{- $ca := "/etc/handfast/trust/ca.crt" }}
{{- $database := dict "DATABASE_URL" (printf "postgres://handfast:%s@%s-postgres:5432/handfast?sslmode=verify-full&sslrootcert=%s" (get $seed "postgres-password") $name $ca) }}
{{- $bus := dict "NATS_URL" (printf "tls://handfast:%s@%s-nats:4222?ca=%s" (get $seed "nats-password") $name $ca) }}
{{- $token := dict "HANDFAST_ADMIN_TOKEN" (get $seed "admin-token") }}
{{- /* Once the key is in Vault, the one that was made here only opens what it sealed before. */}}
{{- $key := dict (include "handfast.hasSetting" (list . "identity" "HANDFAST_VAULT_KEY") | empty | ternary "HANDFAST_MASTER_KEY" "HANDFAST_PREVIOUS_MASTER_KEY") (get $seed "master-key") }}
{{- $secrets := dict "all" (merge dict $database $bus $token $key) }}
{{- if eq .Values.profile "full" }}
{{- $secrets = dict "ingress" (merge dict $bus $token) "identity" (merge dict $database $bus $key) }}
{{- range list "registry" "policy" "tasks" "ledger" }}
{{- $_ := set $secrets . (merge dict $database $bus) }}
{{- end }}
{{- end }}
{{- $_ := set $secrets "migrate" $database }}
{{- $_ := set $secrets "postgres-password" (dict "POSTGRES_PASSWORD" (get $seed "superuser-password")) }}
{{- $roles := printf "create role handfast login password '%s';\nalter database handfast owner to handfast;\n" (get $seed "postgres-password") }}
{{- $_ := set $secrets "postgres-files" (pick $seed "postgres.crt" "postgres.key" | merge (dict "postgres-roles.sql" $roles)) }}
{{- $users := printf "users: [{ user: handfast, password: %q }]\n" (get $seed "nats-password") }}
{{- $_ := set $secrets "nats-files" (pick $seed "nats.crt" "nats.key" | merge (dict "nats-users.conf" $users "nats.conf" (.Files.Get "files/nats.conf"))) }}
---
# The other Secrets are made from this one. It outlasts the release, as the database's volume does.
# A tool that renders without the cluster draws new values each time, which `immutable` refuses.
apiVersion: v1
kind: Secret
metadata:
  {{- include "handfast.metadata" (list . "seed") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
immutable: true
data:
  {{- range $key, $value := $seed }}
  {{ $key }}: {{ b64enc $value }}
  {{- end }}
{{- range $suffix, $data := $secrets }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "handfast.metadata" (list $ $suffix) | nindent 2 }}
data:
  {{- range $key, $value := $data }}
  {{ $key }}: {{ b64enc $value }}
  {{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "handfast.metadata" (list . "trust") | nindent 2 }}
data:
  ca.crt: {{ get $seed "ca.crt" | quote }}
{{- end }}
