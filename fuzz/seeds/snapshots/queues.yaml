{kind: Namespace, metadata: {name: team}}
---
{kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux, kubernetes.io/hostname: a, rack: r, pool: p}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 9, nvidia.com/gpu: 2}}}
---
{kind: Topology, metadata: {name: t}, spec: {levels: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}
---
{kind: ResourceFlavor, metadata: {name: f}, spec: {nodeLabels: {pool: p}, topologyName: t}}
---
{kind: ClusterQueue, metadata: {name: c}, spec: {cohortName: all, namespaceSelector: {}, preemption: {withinClusterQueue: LowerPriority}, resourceGroups: [{coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 6, borrowingLimit: 1}]}]}]}}
---
{kind: LocalQueue, metadata: {name: q, namespace: team}, spec: {clusterQueue: c}}
---
{kind: Workload, metadata: {name: w, namespace: team}, spec: {queueName: q, priority: -1, podSets: [{name: main, count: 1, template: {spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 3}}}]}}}]}, status: {admission: {clusterQueue: c, podSetAssignments: [{name: main, flavors: {cpu: f}, resourceUsage: {cpu: 3}}]}}}
---
{apiVersion: berth.dev/v1alpha1, kind: PriceList, metadata: {name: l}, spec: {currency: USD, prices: [{pool: p, gpu: 2}]}}
---
{kind: Job, metadata: {name: j, labels: {kueue.x-k8s.io/queue-name: q}}, spec: {parallelism: 2, activeDeadlineSeconds: 60, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, resources: {limits: {cpu: 3}}}]}}}}
