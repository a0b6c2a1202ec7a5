apiVersion: berth.dev/v1alpha1
kind: WorkloadKind
metadata:
  name: simulations.example.com
spec:
  exclusive:
    groups: object.spec.shards
    label: example.com/group
    topologyKey: object.spec.domain
  gang: object.spec.shards
  group: example.com
  invalid:
  - message: Shards cannot be negative.
    when: object.spec.shards < 0
  kind: Simulation
  kueue:
    holds: Pods
    when: has(object.spec.shards)
  onChange: Rolling
  podLabels:
    example.com/simulation: $(name)
  podSets:
  - adds: '{''priorityClassName'': object.spec.?priority.orValue('''')}'
    container: solver
    count: object.spec.shards * 2
    helper: "false"
    name: shard
    podLabels:
      example.com/role: shard
    replicas: /spec/shards
    template: /spec/shard
    when: has(object.spec.shard)
  state:
    failed: object.status.phase == 'Failed'
    message: object.status.message
    stopped: object.status.phase == 'Paused'
    succeeded: object.status.phase == 'Done'
  stop:
    field: /spec/paused
  unknown:
  - message: Plugins may add pods.
    when: has(object.spec.plugins)
  version: v1
  volumeClaimTemplates: /spec/claims
status:
  conditions:
  - lastTransitionTime: "2027-01-02T04:26:49Z"
    message: Berth places the workloads of this kind.
    observedGeneration: 1
    reason: Valid
    status: "True"
    type: Ready
  observedGeneration: 1
