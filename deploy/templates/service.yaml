apiVersion: v1
kind: Service
metadata: {{- include "berth.metadata" (list . "berth") | nindent 2 }}
spec:
  selector: {{- include "berth.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
