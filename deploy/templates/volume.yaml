{{- if not (or (include "berth.postgres" .) .Values.database.sqlite.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "berth.metadata" (list . "berth") | nindent 2 }}
  annotations:
    # The history outlives the release, and a later one of the same name takes it up.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.database.sqlite.storageClassName }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ .Values.database.sqlite.size }}}
{{- end }}
