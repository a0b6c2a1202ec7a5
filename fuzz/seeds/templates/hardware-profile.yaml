kind: HardwareProfile
metadata:
  name: gpu
  annotations: {opendatahub.io/display-name: One GPU}
spec:
  description: For training
  identifiers:
  - {identifier: cpu, minCount: 1, defaultCount: 2, maxCount: 4}
  - {identifier: nvidia.com/gpu, displayName: Cards, minCount: 1, defaultCount: 1}
  scheduling:
    type: Node
    node: {nodeSelector: {pool: gpu}, tolerations: [{key: gpu, operator: Exists}]}
    kueue: {localQueueName: q}
