apiVersion: v1
kind: Namespace
metadata:
  annotations:
    controller.devfile.io/node-selector: '{"kubernetes.io/arch":"amd64"}'
    controller.devfile.io/pod-tolerations: '[{"key":"team","operator":"Equal","value":"kept","effect":"NoSchedule"}]'
  labels:
    berth.dev/webhook: warn
    billing: kept
    kubernetes.io/metadata.name: kept
  name: kept
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
