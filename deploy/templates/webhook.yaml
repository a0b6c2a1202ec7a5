{{- if .Values.webhook.enabled }}
{{- $certificate := .Values.webhook.certificate }}
{{- $secretName := include "berth.webhookSecret" . }}
{{- $host := printf "berth-webhook.%s.svc" .Release.Namespace }}
{{- $caBundle := b64enc $certificate.caBundle }}
apiVersion: v1
kind: Service
metadata: {{- include "berth.metadata" (list . "berth-webhook") | nindent 2 }}
spec:
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}

{{- if $certificate.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "berth.metadata" (list . "berth-webhook") | nindent 2 }}
spec:
  secretName: {{ $secretName }}
  dnsNames: [{{ $host }}]
  issuerRef: {{ toJson $certificate.issuerRef }}

{{- else if not $certificate.secretName }}
{{- $data := (lookup "v1" "Secret" .Release.Namespace $secretName).data }}
{{- if not $data }}
  {{- $authority := genCA "berth-webhook-authority" 3650 }}
  {{- $own := genSignedCert "berth-webhook" nil (list $host) 3650 $authority }}
  {{- $data = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $own.Cert) "tls.key" (b64enc $own.Key) }}
{{- end }}
{{- $caBundle = get $data "ca.crt" }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "berth.metadata" (list . $secretName) | nindent 2 }}
type: kubernetes.io/tls
data: {{- toYaml $data | nindent 2 }}
{{- end }}

{{- with .Values.webhook.clientCa }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "berth.metadata" (list $ "berth-webhook-clients") | nindent 2 }}
data:
  ca.crt: {{ quote . }}
{{- end }}

{{- /* Berth reads the secret from this configuration, and answers only a caller who has it. */}}
{{- $stored := (lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" "berth").webhooks }}
{{- $kept := toJson $stored | regexFind `"/(mutate|stamp)/[0-9a-f]{64}"` | regexFind "[0-9a-f]{64}" }}
{{- $secret := $kept | default (randBytes 32 | sha256sum) }}
{{- $webhooks := list (dict "name" "placement" "path" (print "/mutate/" $secret) "policy" "Ignore") }}
{{- if eq .Values.webhook.failurePolicy "Fail" }}
  {{- /* The API server quotes the address of a failed call to its client, unless the policy is Ignore. */}}
  {{- $webhooks = list
    (dict "name" "stamp" "path" (print "/stamp/" $secret) "policy" "Ignore")
    (dict "name" "placement" "path" "/mutate" "policy" "Fail")
  }}
{{- end }}
---
# A test holds this equal to what `berth webhook-config` prints.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: berth
  labels: {{- include "berth.labels" . | nindent 4 }}
  {{- if $certificate.issuerRef }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/berth-webhook
  {{- end }}
webhooks:
  {{- range $webhooks }}
  - name: {{ .name }}.berth.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .policy }}
    timeoutSeconds: {{ $.Values.webhook.timeoutSeconds }}
    clientConfig:
      service: {namespace: {{ quote $.Release.Namespace }}, name: berth-webhook, port: 443, path: {{ quote .path }}}
      {{- with $caBundle }}
      caBundle: {{ . }}
      {{- end }}
    namespaceSelector:
      matchExpressions:
        - {key: berth.dev/webhook, operator: In, values: [enforce, warn]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: {{ list "kube-system" $.Release.Namespace | uniq | toJson }}}
    matchConditions:
      - name: concerns-pods
        expression: "request.operation == 'CREATE' || request.kind.kind == 'DaemonSet' || object.?spec != oldObject.?spec"
    rules: {{- $.Files.Get "webhook-rules.yaml" | fromYamlArray | toYaml | nindent 6 }}
      {{- range $.Values.declaredKinds }}
      {{- $name := splitn "." 2 . }}
      - {apiGroups: [{{ $name._1 }}], apiVersions: ["*"], resources: [{{ $name._0 }}], operations: [CREATE, UPDATE], scope: Namespaced}
      {{- end }}
  {{- end }}
{{- end }}
