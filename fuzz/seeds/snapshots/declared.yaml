{kind: Namespace, metadata: {name: team}}
---
{kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux, kubernetes.io/hostname: a, rack: r, pool: p}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 9, nvidia.com/gpu: 2}}}
---
apiVersion: berth.dev/v1alpha1
kind: WorkloadKind
metadata: {name: simulations.example.com}
spec:
  group: example.com
  version: v1
  kind: Simulation
  podSets:
    - name: shard
      template: /spec/shard
      count: object.spec.shards * 2
      replicas: /spec/shards
  podLabels: {example.com/simulation: $(name)}
  state:
    succeeded: object.status.phase == 'Done'
    failed: object.status.phase == 'Failed'
  stop: {field: /spec/paused}
---
apiVersion: example.com/v1
kind: Simulation
metadata: {name: tides}
spec:
  shards: 1
  shard:
    spec:
      containers:
        - {name: main, image: example.com/simulator:1}
