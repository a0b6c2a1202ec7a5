apiVersion: berth.dev/v1alpha1
kind: DeclaredPool
metadata:
  name: kept
spec:
  allocatable:
    cpu: "16"
    memory: 64Gi
    nvidia.com/gpu: "2"
  labels:
    pool: kept
  maxNodes: 4
  nodeGroups:
  - kept-a
  - kept-b
  taints:
  - effect: NoSchedule
    key: kept
    value: "yes"
  zones:
  - zone-a
  - zone-b
