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
