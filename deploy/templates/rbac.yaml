{{- /* The roles are the files in rbac/, from which `berth doctor` also knows what to check. */}}
{{- $bound := list "berth-server" }}
{{- if include "berth.postgres" . }}
  {{- $bound = append $bound "berth-leader" }}
{{- end }}
{{- $all := list "get" "list" "create" "update" "patch" "delete" }}
{{- $verbs := dict "berth-server" (list "list" "watch") "berth-viewer" (list "get" "list") "berth-user" $all "berth-admin" $all }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "berth.metadata" (list . "berth") | nindent 2 }}

{{- range $text := .Files.Get "rbac/people.yaml" | splitList "\n---\n" }}
{{- $role := fromYaml $text }}
{{- if hasKey $verbs $role.metadata.name }}
  {{- include "berth.grantDeclared" (list $ $role (get $verbs $role.metadata.name)) }}
{{- end }}
{{- $_ := set $role.metadata "labels" (include "berth.labels" $ | fromYaml) }}
---
{{ toYaml $role }}
{{- end }}

{{- range $text := .Files.Get "rbac/guards.yaml" | splitList "\n---\n" }}
{{- $guard := fromYaml $text }}
{{- $_ := set $guard.metadata "labels" (include "berth.labels" $ | fromYaml) }}
---
{{ toYaml $guard }}
{{- end }}

{{- range $text := .Files.Get "rbac/server.yaml" | splitList "\n---\n" }}
{{- $role := fromYaml $text }}
{{- include "berth.grantDeclared" (list $ $role (get $verbs $role.metadata.name)) }}
{{- if has $role.metadata.name $bound }}
{{- $_ := set $role.metadata "labels" (include "berth.labels" $ | fromYaml) }}
{{- if eq $role.kind "Role" }}
  {{- $_ := set $role.metadata "namespace" $.Release.Namespace }}
{{- end }}
---
{{ toYaml $role }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role.kind }}Binding
metadata: {{- toYaml $role.metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role.kind }}, name: {{ $role.metadata.name }}}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- end }}
