{{/* Berth is set up by variables and not by arguments, so that `berth doctor` in its pod sees the same. */}}
{{- define "berth.environment" }}
{{- $values := .Values }}
{{- $plain := dict
  "LISTEN" "0.0.0.0:8888"
  "METRICS_LISTEN" "0.0.0.0:9090"
  "OWN_NAMESPACE" .Release.Namespace
  "AUTH" $values.auth.mode
  "PUBLIC_URL" $values.publicUrl
  "BASE_PATH" $values.basePath
  "FRAME_ANCESTORS" (join "," $values.frameAncestors)
  "CLUSTER_NAME" $values.clusterName
  "CATALOG_NAMESPACE" $values.catalogNamespace
  "HISTORY_RETENTION" $values.historyRetention
  "OPEN_DOMAIN" $values.openDomain
  "SERVICE_ADDRESS" $values.serviceAddress
  "RAY_DASHBOARD" $values.rayDashboard
  "PROMETHEUS_URL" $values.prometheus.url
  "IDLE_AFTER" $values.prometheus.idleAfter
  "LOG_FORMAT" $values.logFormat
}}
{{- $secret := dict "NOTIFY_URL" $values.notifications.urlSecret }}

{{- range $key, $name := dict "rateLimit" "RATE_LIMIT" "extendedResourceToleration" "EXTENDED_RESOURCE_TOLERATION" }}
  {{- if not (kindIs "invalid" (get $values $key)) }}
    {{- $_ := set $plain $name (get $values $key | toJson | trimAll `"`) }}
  {{- end }}
{{- end }}

{{- if $values.clusters }}
{{- $_ := set $plain "CLUSTERS" "/run/berth/clusters/list.json" }}
{{- end }}
{{- if $values.schedulerConfig }}
  {{- $_ := set $plain "SCHEDULER_CONFIG" "/run/berth/scheduler/config.json" }}
{{- end }}

{{- if include "berth.postgres" . }}
  {{- $_ := set $secret "DATABASE" $values.database.postgres.urlSecret }}
{{- else }}
  {{- $_ := set $plain "DATABASE" "sqlite:///var/lib/berth/berth.db" }}
{{- end }}

{{- if eq $values.auth.mode "oidc" }}
  {{- with $values.auth.oidc }}
    {{- $_ := set $secret "OIDC_CLIENT_SECRET" .clientSecret }}
    {{- $_ := merge $plain (dict
      "OIDC_ISSUER_URL" .issuerUrl
      "OIDC_CLIENT_ID" .clientId
      "OIDC_SCOPES" (join "," .scopes)
      "OIDC_USERNAME_CLAIM" .usernameClaim
      "OIDC_USERNAME_PREFIX" .usernamePrefix
      "OIDC_GROUPS_CLAIM" .groupsClaim
      "OIDC_GROUPS_PREFIX" .groupsPrefix
      "OIDC_OFFLINE_ACCESS" .offlineAccess
    ) }}
    {{- if kindIs "bool" .passToken }}
      {{- $_ := set $plain "OIDC_PASS_TOKEN" (toJson .passToken) }}
    {{- end }}
  {{- end }}
{{- else if eq $values.auth.mode "proxy" }}
  {{- with $values.auth.proxy }}
    {{- $_ := set $secret "PROXY_SECRET" .secret }}
    {{- $_ := merge $plain (dict
      "PROXY_TOKEN_HEADER" .tokenHeader
      "PROXY_USER_HEADER" .userHeader
      "PROXY_USER_PREFIX" .userPrefix
      "PROXY_GROUPS_HEADER" .groupsHeader
      "PROXY_PEERS" (join "," .peers)
    ) }}
  {{- end }}
{{- end }}

{{- if include "berth.impersonates" . }}
  {{- $_ := set $plain "IMPERSONATE_GROUP" (join "\n" $values.auth.impersonate.groups) }}
{{- end }}

{{- if $values.webhook.enabled }}
  {{- $_ := merge $plain (dict
    "WEBHOOK_LISTEN" "0.0.0.0:8443"
    "WEBHOOK_CERT" "/run/berth/webhook/tls.crt"
    "WEBHOOK_KEY" "/run/berth/webhook/tls.key"
  ) }}
  {{- if $values.webhook.clientCa }}
    {{- $_ := set $plain "WEBHOOK_CLIENT_CA" "/run/berth/clients/ca.crt" }}
  {{- end }}
{{- end }}

{{- range $name, $value := $plain }}
{{- if $value }}
- {name: BERTH_{{ $name }}, value: {{ quote $value }}}
{{- end }}
{{- end }}
{{- range $name, $reference := $secret }}
{{- if $reference.name }}
- {name: BERTH_{{ $name }}, valueFrom: {secretKeyRef: {{ toJson $reference }}}}
{{- end }}
{{- end }}
{{- range $values.extraEnv }}
- {{ toJson . }}
{{- end }}
{{- end }}
