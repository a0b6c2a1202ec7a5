kind: Namespace
metadata:
  name: team
  annotations:
    controller.devfile.io/node-selector: '{"region":"eu"}'
    controller.devfile.io/pod-tolerations: '[{"key":"spot","operator":"Exists"}]'
---
kind: Node
metadata:
  name: a
  labels: {kubernetes.io/os: linux, kubernetes.io/hostname: a, region: eu, zone: a, pool: cpu}
status: {allocatable: {cpu: 8, memory: 32Gi, pods: 9}}
---
kind: Node
metadata:
  name: b
  labels: {kubernetes.io/os: linux, kubernetes.io/hostname: b, region: eu, zone: b, pool: gpu}
spec: {taints: [{key: gpu, effect: NoSchedule}]}
status: {allocatable: {cpu: 8, memory: 32Gi, pods: 9, nvidia.com/gpu: 2}}
---
kind: Pod
metadata: {name: web, namespace: team, labels: {app: web}}
spec: {nodeName: a, containers: [{name: main, ports: [{containerPort: 80, hostPort: 80}], resources: {requests: {cpu: 1}}}]}
---
kind: ConfigMap
metadata: {name: small, namespace: team, labels: {ray.io/config-type: compute-template}}
data: {cpu: "2", memory: "4", node_selector: '{"pool":"cpu"}', berth.node-affinity: "zone in (a,b)"}
---
apiVersion: berth.dev/v1alpha1
kind: DeclaredPool
metadata: {name: spare}
spec:
  labels: {kubernetes.io/os: linux, region: eu, zone: a, pool: cpu}
  allocatable: {cpu: 16, memory: 64Gi, pods: 9}
  maxNodes: 2
---
kind: LocalQueue
metadata: {name: q, namespace: team}
spec: {clusterQueue: c}
---
kind: ClusterQueue
metadata: {name: c}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory]
    flavors: [{name: a, resources: [{name: cpu, nominalQuota: 8}, {name: memory, nominalQuota: 32Gi}]}]
---
kind: ResourceFlavor
metadata: {name: a}
spec: {nodeLabels: {zone: a}}
