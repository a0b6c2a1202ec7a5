{{- /* Never the plain right without names: that would make Berth's account a cluster admin. */}}
{{- if include "berth.impersonates" . }}
{{- $impersonate := .Values.auth.impersonate }}
{{- $verb := $impersonate.constrained | default false | ternary "impersonate:user-info" "impersonate" }}
{{- $group := $impersonate.constrained | default false | ternary "authentication.k8s.io" "" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: berth-impersonator
  labels: {{- include "berth.labels" . | nindent 4 }}
rules:
  {{- range $resource := list "users" "groups" }}
  {{- $names := get $impersonate $resource }}
  {{- if or $names (and $impersonate.constrained (or (eq $resource "users") (include "berth.hasGroups" $))) }}
  - apiGroups: [{{ quote $group }}]
    resources: [{{ $resource }}]
    verbs: [{{ quote $verb }}]
    {{- with $names }}
    resourceNames: {{ toJson . }}
    {{- end }}
  {{- end }}
  {{- end }}
  {{- if $impersonate.constrained }}
  {{- /* What Berth may do as someone: ask for their rights, look up kinds, and all that the roles for people allow. */}}
  {{- $rules := list
    (dict "apiGroups" (list "authorization.k8s.io") "resources" (list "selfsubjectaccessreviews") "verbs" (list "create"))
    (dict "nonResourceURLs" (list "/api" "/api/*" "/apis" "/apis/*") "verbs" (list "get"))
  }}
  {{- range $text := .Files.Get "rbac/people.yaml" | splitList "\n---\n" }}
    {{- $rules = concat $rules (fromYaml $text).rules }}
  {{- end }}
  {{- range $rule := concat $rules ($impersonate.extraRules | default list) | uniq }}
  {{- $verbs := list }}
  {{- range $rule.verbs }}
    {{- $verbs = append $verbs (printf "impersonate-on:user-info:%s" .) }}
  {{- end }}
  - {{ merge (dict "verbs" $verbs) (omit $rule "verbs") | toJson }}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: berth-impersonator
  labels: {{- include "berth.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-impersonator}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: {{ quote .Release.Namespace }}}
{{- end }}
