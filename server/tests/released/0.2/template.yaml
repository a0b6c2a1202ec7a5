apiVersion: v1
data:
  berth.annotations: '{"example.com/note":"a \"quoted\" text"}'
  berth.claim-template: nic
  berth.description: After
  berth.disabled: "true"
  berth.display-name: Full · größe
  berth.labels: '{"tier":"gold"}'
  berth.limits: '{"cpu":"4","memory":"8Gi"}'
  berth.locked: "true"
  berth.node-affinity: topology.kubernetes.io/zone!=nowhere
  berth.offered-to: billing=kept
  berth.per-gpu: "true"
  berth.priority-class: batch
  berth.queue: main
  berth.ranges: '{"cpu":{"min":"1","max":"4"},"nvidia.com/gpu":{"min":"1","max":"4"}}'
  berth.resources: '{"cpu":"1500m"}'
  berth.runtime-class: nvidia
  berth.topology: example.com/rack
  berth.whole-node: '{"rdma/hca":"1"}'
  cpu: "2"
  extended_resources: '{"ephemeral-storage":1073741824}'
  gpu: "1"
  gpu_accelerator: ""
  memory: "3584"
  memory_unit: Mi
  name: full
  namespace: kept
  node_selector: '{"pool":"a100"}'
  tolerations: '[{"key":"nvidia.com/gpu","operator":"Exists","effect":"NoSchedule"},{"key":"spot","operator":"Equal","value":"true","effect":"NoExecute","tolerationSeconds":30}]'
kind: ConfigMap
metadata:
  labels:
    ray.io/compute-template: full
    ray.io/config-type: compute-template
  name: full
  namespace: kept
