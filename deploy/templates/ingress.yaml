{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.publicUrl).hostname | lower }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "berth.metadata" (list . "berth") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .Values.ingress.tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
    {{- with .Values.openDomain }}
    - hosts: [{{ printf "*.%s" . | quote }}]
      {{- with $.Values.ingress.openTlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
    {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ .Values.basePath | trimSuffix "/" | default "/" | quote }}
            pathType: Prefix
            backend: {service: {name: berth, port: {name: http}}}
    {{- with .Values.openDomain }}
    - host: {{ printf "*.%s" . | quote }}
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: berth, port: {name: http}}}}
    {{- end }}
{{- end }}
