{{- if .Values.metrics.serviceMonitor.enabled }}
# The port has no sign-in, so it is kept off the Service that people reach.
apiVersion: v1
kind: Service
metadata: {{- include "berth.metadata" (list . "berth-metrics") | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 9090, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "berth.metadata" (list . "berth") | nindent 2 }}
    {{- with .Values.metrics.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  endpoints:
    - {port: metrics, path: /metrics}
{{- end }}
