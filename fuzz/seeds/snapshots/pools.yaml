{kind: Namespace, metadata: {name: team}}
---
{kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux, kubernetes.io/hostname: a, rack: r, pool: p}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 9, nvidia.com/gpu: 2}}}
---
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: k}, spec: {limits: {cpu: 64}, template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: d}, requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [g5.2xlarge, m6i.xlarge], minValues: 1}]}}}, status: {conditions: [{type: Ready, status: "True"}]}}
---
{apiVersion: berth.dev/v1alpha1, kind: PlacementRule, metadata: {name: r}, spec: {updates: {labels: {a: b}}, reservedTaints: [{key: gpu}]}}
---
{kind: Pod, metadata: {name: runs, namespace: team, ownerReferences: [{kind: ReplicaSet, name: r, controller: true}]}, spec: {nodeName: a, containers: [{name: c, image: i, resources: {limits: {cpu: 3}}}]}}
---
{kind: Pod, metadata: {name: waits, namespace: team}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 3}}}]}}
---
{kind: Job, metadata: {name: j}, spec: {parallelism: 2, activeDeadlineSeconds: 60, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, resources: {limits: {cpu: 3}}}]}}}}
