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
