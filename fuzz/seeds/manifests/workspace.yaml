kind: DevWorkspace
metadata: {name: a, annotations: {berth.dev/template: small}}
spec:
  started: true
  template:
    attributes: {pod-overrides: {spec: {nodeSelector: {zone: a}}}}
    components:
    - {name: tools, container: {image: tools, memoryLimit: 1Gi}}
    - {name: cache, volume: {size: 1Gi}}
