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

{{- if and (eq .auth.mode "proxy") (not (and .auth.proxy.userHeader (or .auth.proxy.peers .auth.proxy.secret.name))) }}
  {{- fail "auth.mode=proxy needs auth.proxy.userHeader, and auth.proxy.peers or auth.proxy.secret.name." }}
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
