{{/* A cluster has one Berth, so no name depends on the release's. */}}

{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "berth.labels" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The metadata of a namespaced object, for (list $ NAME). */}}
{{- define "berth.metadata" -}}
name: {{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "berth.labels" (first .) | nindent 2 }}
{{- end }}

{{/* Empty with SQLite. */}}
{{- define "berth.postgres" -}}
{{ .Values.database.postgres.urlSecret.name }}
{{- end }}

{{/* cert-manager's has a name of its own, so that it and Helm never claim one Secret. */}}
{{- define "berth.webhookSecret" -}}
{{- with .Values.webhook.certificate -}}
{{ .secretName | default (empty .issuerRef | ternary "berth-webhook" "berth-webhook-issued") }}
{{- end }}
{{- end }}

{{/* Empty if Berth acts only with people's own tokens. */}}
{{- define "berth.impersonates" -}}
{{- with .Values.auth -}}
{{- if or (and (eq .mode "oidc") (not .oidc.passToken)) (and (eq .mode "proxy") (not .proxy.tokenHeader)) }}true{{ end }}
{{- end }}
{{- end }}

{{/* Empty if sign-in names no groups. */}}
{{- define "berth.hasGroups" -}}
{{- with .Values.auth -}}
{{ eq .mode "oidc" | ternary .oidc.groupsClaim .proxy.groupsHeader | default "" }}
{{- end }}
{{- end }}

{{- /* Adds these verbs on each declared kind to a role. */}}
{{- define "berth.grantDeclared" }}
{{- $role := index . 1 }}
{{- with $verbs := index . 2 }}
{{- range (first $).Values.declaredKinds }}
  {{- $name := splitn "." 2 . }}
  {{- $_ := set $role "rules" (append $role.rules (dict "apiGroups" (list $name._1) "resources" (list $name._0) "verbs" $verbs)) }}
{{- end }}
{{- end }}
{{- end }}
