{{- /* Values that do not go together. A schema could refuse them, but could not say why. */}}
{{- with .Values }}

{{- if regexMatch ":[^/]*$" .image.repository }}
  {{- fail "image.repository takes no tag: put that in image.tag." }}
{{- end }}

{{- if and (gt (int .replicas) 1) (not (include "berth.postgres" $)) }}
  {{- fail "Several replicas cannot share SQLite: set database.postgres.urlSecret.name, or replicas=1." }}
{{- end }}

{{- if and .ingress.enabled (not (hasPrefix "https://" .publicUrl)) }}
  {{- fail "The ingress takes its host from publicUrl: set it, as https://berth.example." }}
{{- end }}

{{- if and (eq .auth.mode "oidc") (not (and .publicUrl .auth.oidc.issuerUrl .auth.oidc.clientId)) }}
  {{- fail "auth.mode=oidc needs publicUrl, auth.oidc.issuerUrl and auth.oidc.clientId." }}
{{- end }}

{{- if and (eq .auth.mode "proxy") (not (and (or .auth.proxy.userHeader .auth.proxy.tokenHeader) (or .auth.proxy.peers .auth.proxy.secret.name))) }}
  {{- fail "auth.mode=proxy needs auth.proxy.userHeader or auth.proxy.tokenHeader, and auth.proxy.peers or auth.proxy.secret.name." }}
{{- end }}

{{- if and .auth.proxy.tokenHeader (or .auth.proxy.userHeader .auth.proxy.userPrefix .auth.proxy.groupsHeader) }}
  {{- fail "With auth.proxy.tokenHeader the API server names the user: leave out userHeader, userPrefix and groupsHeader." }}
{{- end }}

{{- if include "berth.impersonates" $ }}
  {{- $pass := eq .auth.mode "oidc" | ternary "auth.oidc.passToken=true" "auth.proxy.tokenHeader" }}
  {{- $impersonate := .auth.impersonate | default dict }}
  {{- if $impersonate.constrained }}
    {{- if semverCompare "<1.35.0-0" $.Capabilities.KubeVersion.Version }}
      {{- fail (printf "auth.impersonate.constrained needs Kubernetes 1.36, or 1.35 with the feature gate ConstrainedImpersonation. Set %s or auth.impersonate.users." $pass) }}
    {{- end }}
  {{- else if not $impersonate.users }}
    {{- fail (printf "auth.mode=%s needs a way to act as each person. If the API server accepts their tokens, set %s. Otherwise list them in auth.impersonate.users and auth.impersonate.groups, or on Kubernetes 1.36 or later set auth.impersonate.constrained=true." .auth.mode $pass) }}
  {{- else if and (include "berth.hasGroups" $) (not $impersonate.groups) }}
    {{- fail "Sign-in names groups: list those that your role bindings use in auth.impersonate.groups." }}
  {{- end }}
  {{- range concat ($impersonate.users | default list) ($impersonate.groups | default list) }}
    {{- if or (hasPrefix "system:" .) (eq . "*") }}
      {{- fail (printf "auth.impersonate cannot list %s: it takes whole names, and none that starts with system:." .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if contains "PRIVATE KEY" (.webhook.clientCa | default "") }}
  {{- fail "webhook.clientCa holds a private key, which must not be published." }}
{{- end }}

{{- with .webhook.certificate }}
  {{- if and .issuerRef .secretName }}
    {{- fail "Set webhook.certificate.issuerRef or webhook.certificate.secretName, not both." }}
  {{- end }}
  {{- if contains "PRIVATE KEY" .caBundle }}
    {{- fail "webhook.certificate.caBundle holds a private key, which must not be published." }}
  {{- end }}
  {{- if ne (empty .secretName) (empty .caBundle) }}
    {{- fail "webhook.certificate.secretName and webhook.certificate.caBundle go together." }}
  {{- end }}
{{- end }}

{{- end }}
