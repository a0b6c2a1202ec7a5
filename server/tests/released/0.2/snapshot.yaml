---
apiVersion: v1
kind: Namespace
metadata:
  name: berth-catalog
  uid: 145c8d90-cdaa-497c-862b-53bc229cf4b3
  labels:
    kubernetes.io/metadata.name: berth-catalog
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: default
  uid: ac04e46e-d5af-4bee-879a-1f64dd2044b7
  labels:
    kubernetes.io/metadata.name: default
  creationTimestamp: "2027-01-02T04:26:43Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: kept
  uid: e1b37869-e958-4713-90c2-cbc061cb9634
  labels:
    berth.dev/webhook: warn
    billing: kept
    kubernetes.io/metadata.name: kept
  annotations:
    controller.devfile.io/node-selector: "{\"kubernetes.io/arch\":\"amd64\"}"
    controller.devfile.io/pod-tolerations: "[{\"key\":\"team\",\"operator\":\"Equal\",\"value\":\"kept\",\"effect\":\"NoSchedule\"}]"
  creationTimestamp: "2027-01-02T04:26:49Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-node-lease
  uid: 522c8298-00ec-4641-bd9f-ecc68aff5634
  labels:
    kubernetes.io/metadata.name: kube-node-lease
  creationTimestamp: "2027-01-02T04:26:43Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-public
  uid: c7d4419b-4036-4022-b9a2-18bf71ce496e
  labels:
    kubernetes.io/metadata.name: kube-public
  creationTimestamp: "2027-01-02T04:26:43Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
  uid: b00c4937-3ee5-4a36-9926-dea3e7dd2d9a
  labels:
    kubernetes.io/metadata.name: kube-system
  creationTimestamp: "2027-01-02T04:26:43Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: submariner-operator
  uid: a2b469bc-b9fd-44b9-8349-ece21ac3d26c
  labels:
    kubernetes.io/metadata.name: submariner-operator
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-data
  uid: 25b89e85-0cf6-4e2f-bb58-84a569d6101a
  labels:
    kubernetes.io/metadata.name: team-data
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-edge
  uid: dc253bf3-a668-4cba-bec3-4ce93bec4bc6
  labels:
    kubernetes.io/metadata.name: team-edge
  annotations:
    controller.devfile.io/node-selector: "{\"pool\":\"arm64\"}"
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-platform
  uid: c9f41a9b-f729-48ff-8504-784e6322d865
  labels:
    berth.dev/webhook: enforce
    kubernetes.io/metadata.name: team-platform
  annotations:
    controller.devfile.io/node-selector: "{\"pool\":\"general\"}"
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-research
  uid: dc9331b4-bb7d-48f4-a699-23daf7e149d2
  labels:
    kubernetes.io/metadata.name: team-research
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-vision
  uid: c51c5793-f8e1-4805-98b6-fdff8b0f9c66
  labels:
    kubernetes.io/metadata.name: team-vision
  annotations:
    controller.devfile.io/node-selector: "{\"topology.kubernetes.io/region\":\"eu-west\"}"
    controller.devfile.io/pod-tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
  creationTimestamp: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: arm-build
  namespace: berth-catalog
  uid: 0f73f5ff-7589-4aca-b205-9f5e5de9bd88
  labels:
    ray.io/compute-template: arm-build
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For building arm64 images.
  berth.display-name: Arm build
  berth.locked: "true"
  cpu: "8"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "16"
  name: arm-build
  namespace: berth-catalog
  node_selector: "{\"kubernetes.io/arch\":\"arm64\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: notebook
  namespace: berth-catalog
  uid: eaad33cd-2549-4028-9fa5-43b2329fa7f0
  labels:
    ray.io/compute-template: notebook
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For interactive work on the general pool.
  berth.display-name: Notebook
  berth.ranges: "{\"cpu\":{\"min\":\"1\",\"max\":\"8\"},\"memory\":{\"min\":\"2Gi\",\"max\":\"32Gi\"}}"
  cpu: "4"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "8"
  name: notebook
  namespace: berth-catalog
  node_selector: "{\"pool\":\"general\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: default
  uid: a24f6e6f-6838-48ca-8cb7-f2c517ac7917
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: default
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: default
  uid: 3532585b-57e9-4c78-b95f-5d86aad938e5
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: default
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: default
  uid: e5256fbd-e850-48af-97d5-693ae694e438
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: default
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: default
  uid: b426c8f3-a3cd-41c7-b459-840dfa528861
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: default
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: default
  uid: 605ff17b-3774-4db1-b3e3-2dec4bd35a9f
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: default
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: full
  namespace: kept
  uid: b5fd9625-caf8-4491-bd44-e28c41d0e94a
  labels:
    ray.io/compute-template: full
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:58Z"
data:
  berth.annotations: "{\"example.com/note\":\"a \\\"quoted\\\" text\"}"
  berth.description: Before
  berth.display-name: Full · größe
  berth.labels: "{\"tier\":\"gold\"}"
  berth.limits: "{\"cpu\":\"4\",\"memory\":\"8Gi\"}"
  berth.node-affinity: topology.kubernetes.io/zone!=nowhere
  berth.per-gpu: "true"
  berth.ranges: "{\"cpu\":{\"min\":\"1\",\"max\":\"4\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  berth.resources: "{\"cpu\":\"1500m\"}"
  cpu: "2"
  extended_resources: "{\"ephemeral-storage\":1073741824}"
  gpu: "1"
  gpu_accelerator: ""
  memory: "3584"
  memory_unit: Mi
  name: full
  namespace: kept
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\",\"effect\":\"NoSchedule\"},{\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\",\"effect\":\"NoExecute\",\"tolerationSeconds\":30}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: submariner-operator
  uid: 24256198-6de4-4056-9361-b5f0c005f77a
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: submariner-operator
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: submariner-operator
  uid: 66400348-51cd-47e8-b8e7-1637e0f65cb1
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: submariner-operator
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: submariner-operator
  uid: 523542a0-d4d8-4c8e-b6e0-33bc5e475c96
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: submariner-operator
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: submariner-operator
  uid: d664f2bc-8793-4851-aed9-3c6492b48e68
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: submariner-operator
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: submariner-operator
  uid: f15ccc84-0390-469f-ad09-55bda7f5acdf
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: submariner-operator
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: team-data
  uid: 1f961c99-c545-497a-a0e8-9ebf2a163f4a
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: team-data
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: team-data
  uid: 93e09e60-8ddf-4d23-bf69-7ac9f7fbbf92
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: team-data
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: team-data
  uid: 5e7b450e-dd09-4c61-b792-280fc10f7563
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: team-data
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: team-data
  uid: 0b366ef6-613e-4013-b0ef-db72b8fd86af
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: team-data
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: team-data
  uid: f0544be1-1e70-45a4-b43a-8a712fc83c38
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: team-data
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: team-edge
  uid: 2eeb6f19-c1e7-4f59-8ec1-57343e8ab674
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: team-edge
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: team-edge
  uid: 591bb16a-c736-4d8e-88ac-24c50c5ca4be
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: team-edge
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: team-edge
  uid: cd434f17-8a87-42c4-9441-998e18537a4c
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: team-edge
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: team-edge
  uid: 001ee645-1be8-4c27-8bb2-13dac12d2d18
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: team-edge
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: team-edge
  uid: bf31d381-2451-47a4-ac21-5a262f7c6001
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: team-edge
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: team-platform
  uid: cff882da-b4b9-4c07-a59d-b784e090d033
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: team-platform
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: team-platform
  uid: b9b05096-d19f-4760-9499-3b368bfc160b
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: team-platform
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: team-platform
  uid: d5fc75d8-8565-437f-80c6-5fb9b0e385f1
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: team-platform
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: team-platform
  uid: a4c8a5f1-3d99-4cc3-9c29-59af699785ee
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: team-platform
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: team-platform
  uid: d6384d27-9597-4360-87ce-d24da8619f48
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: team-platform
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: team-research
  uid: 5ce4be38-fe37-4ebe-9acc-1da3d3da08d3
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: team-research
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: team-research
  uid: 250101dd-5ff8-4a2a-9037-0d87bc3d8a47
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: team-research
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: team-research
  uid: 9829a4d2-186c-48ce-8464-11ca4e060e0e
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: team-research
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: team-research
  uid: ebfa3226-7801-4ce5-95af-9908c99ad383
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: team-research
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: team-research
  uid: 1c6395ba-cc44-4bae-af29-43d705b670cb
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: team-research
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a100
  namespace: team-vision
  uid: 6cc76c86-6f5e-421a-8b0b-d6d9a1e89c74
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For training. Take up to a whole node.
  berth.display-name: NVIDIA A100
  berth.ranges: "{\"cpu\":{\"min\":\"4\",\"max\":\"48\"},\"memory\":{\"min\":\"32Gi\",\"max\":\"384Gi\"},\"nvidia.com/gpu\":{\"min\":\"1\",\"max\":\"4\"}}"
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: a100
  namespace: team-vision
  node_selector: "{\"pool\":\"a100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: h100
  namespace: team-vision
  uid: 73d57438-0533-4382-8b33-bce6dcf90db6
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For large training runs. Its nodes are added when pods need them.
  berth.display-name: NVIDIA H100
  cpu: "8"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "64"
  name: h100
  namespace: team-vision
  node_selector: "{\"pool\":\"h100\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: high-memory
  namespace: team-vision
  uid: 3b8b087f-f4ab-4230-8581-698868e742b3
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "16"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "256"
  name: high-memory
  namespace: team-vision
  node_selector: "{\"pool\":\"high-memory\",\"topology.kubernetes.io/region\":\"us-east\"}"
  tolerations: "[]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: l4-spot
  namespace: team-vision
  uid: cf361f39-1910-4849-88c7-d180fbbba3fe
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  berth.description: For inference, and for work that can be interrupted.
  berth.display-name: Spot L4
  cpu: "6"
  extended_resources: "null"
  gpu: "1"
  gpu_accelerator: ""
  memory: "24"
  name: l4-spot
  namespace: team-vision
  node_selector: "{\"pool\":\"l4-spot\"}"
  tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"nvidia.com/gpu\",\"operator\":\"Exists\"},{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  namespace: team-vision
  uid: 48b4364b-3b5e-4a64-aefa-ca1a40888605
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
  creationTimestamp: "2027-01-02T04:26:47Z"
data:
  cpu: "2"
  extended_resources: "null"
  gpu: "0"
  gpu_accelerator: ""
  memory: "4"
  name: small
  namespace: team-vision
  node_selector: "{}"
  tolerations: "[]"
---
apiVersion: v1
kind: Node
metadata:
  name: a100-1
  uid: c4499ad6-ebed-4ed3-9204-5ff45f3adddc
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ampere
    nvidia.com/gpu.memory: "81920"
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  uid: ade7217e-e794-40d7-ae25-24ed4b81b95d
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ampere
    nvidia.com/gpu.memory: "81920"
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: a100-3
  uid: ecd1519c-a4d1-4c94-ad01-32e4e458c510
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-3
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ampere
    nvidia.com/gpu.memory: "81920"
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: a100-4
  uid: 34962aaf-2565-49b0-9358-bd0c35e27b77
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-4
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ampere
    nvidia.com/gpu.memory: "81920"
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 384Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: arm64-1
  uid: d2582261-583d-44c3-bef5-a411f9917d63
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: arm64
    kubernetes.io/hostname: arm64-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: arm64-16
    pool: arm64
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: arm64-2
  uid: 9c4f8e72-c1cc-45c9-83cb-37d3f905d03a
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: arm64
    kubernetes.io/hostname: arm64-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: arm64-16
    pool: arm64
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-1
  uid: 44d6cd7f-c0c6-4985-9aba-bdb9b61bd9f2
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-2
  uid: b7b41892-2f48-41b7-959b-ef54cbc37dd5
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-3
  uid: 91aa1f75-8387-40a2-b799-5158ad3a4d7f
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-3
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-4
  uid: 96c3be6a-2d1b-4478-b29e-3a071202bff4
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-4
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-5
  uid: 5a7ff275-43d1-4b36-99e5-bc12c2fc8943
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-5
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-6
  uid: 3d40bbc6-0869-49c6-8598-2cf3d842c667
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-6
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: general-7
  uid: ac1760e3-b80e-4a58-9928-5ceda70afd0d
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: general-7
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  unschedulable: true
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: high-memory-1
  uid: 52a082f0-b4f9-44c1-b9ed-c22970b5df21
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: high-memory-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: high-memory-64
    pool: high-memory
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "64"
    ephemeral-storage: 500Gi
    memory: 512Gi
    pods: "110"
  capacity:
    cpu: "64"
    ephemeral-storage: 500Gi
    memory: 512Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: high-memory-2
  uid: 291d3882-a432-4635-b890-3945e48cb8e7
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: high-memory-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: high-memory-64
    pool: high-memory
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "64"
    ephemeral-storage: 500Gi
    memory: 512Gi
    pods: "110"
  capacity:
    cpu: "64"
    ephemeral-storage: 500Gi
    memory: 512Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-1
  uid: f4c5ee68-16a2-4656-a7d9-60fbd99519eb
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ada-lovelace
    nvidia.com/gpu.memory: "23034"
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
  - key: spot
    value: "true"
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-2
  uid: 092a2922-1975-41af-a6d5-c570339310c2
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ada-lovelace
    nvidia.com/gpu.memory: "23034"
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
  - key: spot
    value: "true"
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-3
  uid: a3899f40-ed2d-4e87-b54d-0142b77f7465
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-3
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ada-lovelace
    nvidia.com/gpu.memory: "23034"
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
  - key: spot
    value: "true"
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-4
  uid: bda4bcf6-18a7-44cb-af5f-db90830939e7
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-4
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.count: "4"
    nvidia.com/gpu.family: ada-lovelace
    nvidia.com/gpu.memory: "23034"
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
  - key: spot
    value: "true"
    effect: NoSchedule
status:
  allocatable:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "48"
    ephemeral-storage: 500Gi
    memory: 192Gi
    nvidia.com/gpu: "4"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: l40s-1
  uid: 8ebea1bc-f833-4472-b02c-247de232dedd
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l40s-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l40s-16
    nvidia.com/gpu.count: "2"
    nvidia.com/gpu.family: ada-lovelace
    nvidia.com/gpu.memory: "46068"
    nvidia.com/gpu.product: NVIDIA-L40S
    pool: l40s
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: l40s-2
  uid: 95be7de7-3d32-488f-ba83-9b154ab48249
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l40s-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l40s-16
    nvidia.com/gpu.count: "2"
    nvidia.com/gpu.family: ada-lovelace
    nvidia.com/gpu.memory: "46068"
    nvidia.com/gpu.product: NVIDIA-L40S
    pool: l40s
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: mig-1
  uid: ee84fcc2-9ed6-42d8-9571-300c59afee25
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: mig-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: mig-16
    nvidia.com/gpu.count: "1"
    nvidia.com/gpu.family: ampere
    nvidia.com/gpu.memory: "40960"
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB
    nvidia.com/mig.strategy: mixed
    pool: mig
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 128Gi
    nvidia.com/mig-1g.5gb: "4"
    nvidia.com/mig-3g.20gb: "1"
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 128Gi
    nvidia.com/mig-1g.5gb: "4"
    nvidia.com/mig-3g.20gb: "1"
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: ray-test-worker2
  uid: 8de81445-e08d-49cd-955a-208f3bbe76b2
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: ray-test-worker2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: general-32
    pool: general
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  capacity:
    cpu: "32"
    ephemeral-storage: 500Gi
    memory: 128Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: windows-1
  uid: e2b198cd-5b76-4b38-81ff-530f7ff5c2fc
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: windows-1
    kubernetes.io/os: windows
    node.kubernetes.io/instance-type: windows-16
    pool: windows
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Node
metadata:
  name: windows-2
  uid: 8a60e72c-0133-4617-af14-01a5fb2edd02
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: windows-2
    kubernetes.io/os: windows
    node.kubernetes.io/instance-type: windows-16
    pool: windows
    topology.kubernetes.io/region: us-east
    topology.kubernetes.io/zone: us-east-a
  creationTimestamp: "2027-01-02T04:26:46Z"
status:
  allocatable:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  capacity:
    cpu: "16"
    ephemeral-storage: 500Gi
    memory: 64Gi
    pods: "110"
  conditions:
  - type: Ready
    status: "True"
  nodeInfo:
    kubeletVersion: v1.34.3
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: default
  uid: 9dcccf44-68e6-4b48-a8ce-efd3dad0d29a
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-1
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-rtp6c
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-10
  namespace: default
  uid: c425fdf5-3ef5-4ce7-b5e7-bbfebe9235bc
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-5
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-h8ttt
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-11
  namespace: default
  uid: c05b69fe-3819-42df-a243-9df4c2604cfb
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-7
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-2z5d5
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-2
  namespace: default
  uid: 3784e62f-6fcc-4155-a188-91f65d9d67df
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-1
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-swlkl
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-3
  namespace: default
  uid: c2db5bea-6b5e-4df9-8d59-730498782fb4
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-1
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-4p8bc
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-4
  namespace: default
  uid: f54fd9ef-d5e2-4ff8-9b79-7681345ed5bc
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-2
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-sqdhp
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5
  namespace: default
  uid: a65aa765-5dba-4b85-975b-cd00848c29a1
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-2
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-tfwfw
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-6
  namespace: default
  uid: 26a90e60-54f0-4cea-a9fc-66d6ae4cd526
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-2
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-lvmmw
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7
  namespace: default
  uid: 3fc2632a-07e8-46c7-be43-4db5cfc765bf
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-4
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-c8nj2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-8
  namespace: default
  uid: 42824e05-07b3-4953-912a-da3cf55dbcf6
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-4
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-mvxlt
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-9
  namespace: default
  uid: 34d3c24c-496b-4149-a5b5-d87a37542fff
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-5
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: web
    image: simulated.invalid/web:1
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-4zvqg
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-1
  namespace: team-data
  uid: 56c171f0-57c6-4a08-ad92-fcce5152e2f5
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-3
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: etl
    image: simulated.invalid/etl:1
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-t5787
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-2
  namespace: team-data
  uid: aa7c9c8b-510e-4a75-8b84-9d2ddeb964cd
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-3
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: etl
    image: simulated.invalid/etl:1
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-5clrt
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-3
  namespace: team-data
  uid: 041cd626-b9f4-4825-b66f-3b4fca966750
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-6
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: etl
    image: simulated.invalid/etl:1
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-wwn8f
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-4
  namespace: team-data
  uid: 498617c7-8795-4d90-8483-e747ea0a6cb6
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: general-6
  nodeSelector:
    pool: general
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: etl
    image: simulated.invalid/etl:1
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-zt56b
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: feature-store-1
  namespace: team-data
  uid: e4a49e28-717e-4d32-8601-d6001eba6591
  labels:
    app.kubernetes.io/name: feature-store
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: high-memory-1
  nodeSelector:
    pool: high-memory
    topology.kubernetes.io/region: us-east
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: feature-store
    image: simulated.invalid/feature-store:1
    resources:
      requests:
        cpu: "16"
        memory: 256Gi
      limits:
        cpu: "16"
        memory: 256Gi
  volumes:
  - name: kube-api-access-n7g9n
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: feature-store
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-1
  namespace: team-edge
  uid: a1e0ddbb-b974-429f-9609-4243ab383246
  labels:
    app.kubernetes.io/name: gateway
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: arm64-1
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: gateway
    image: simulated.invalid/gateway:1
    resources:
      requests:
        cpu: "2"
        memory: 4Gi
      limits:
        cpu: "2"
        memory: 4Gi
  volumes:
  - name: kube-api-access-qgzmn
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: gateway
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-2
  namespace: team-edge
  uid: 1efdbc99-6f68-4388-9e88-615e830364fb
  labels:
    app.kubernetes.io/name: gateway
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: arm64-1
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: gateway
    image: simulated.invalid/gateway:1
    resources:
      requests:
        cpu: "2"
        memory: 4Gi
      limits:
        cpu: "2"
        memory: 4Gi
  volumes:
  - name: kube-api-access-qt74s
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: gateway
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-3
  namespace: team-edge
  uid: 104ba168-0602-404a-8f52-a963a365e7dd
  labels:
    app.kubernetes.io/name: gateway
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: arm64-2
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: gateway
    image: simulated.invalid/gateway:1
    resources:
      requests:
        cpu: "2"
        memory: 4Gi
      limits:
        cpu: "2"
        memory: 4Gi
  volumes:
  - name: kube-api-access-z4z9s
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: gateway
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: transcoder-1
  namespace: team-edge
  uid: 79e26b2d-e9b3-4c62-9ebb-88528ffbe175
  labels:
    app.kubernetes.io/name: transcoder
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeSelector:
    pool: arm64
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: transcoder
    image: simulated.invalid/transcoder:1
    resources:
      requests:
        cpu: "24"
        memory: 32Gi
      limits:
        cpu: "24"
        memory: 32Gi
  volumes:
  - name: kube-api-access-tvxtd
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  conditions:
  - type: PodScheduled
    status: "False"
    reason: Unschedulable
    message: "0/25 nodes are available: 1 node(s) were unschedulable, 11 node(s) didn't match Pod's node affinity/selector, 11 node(s) had untolerated taint(s), 2 Insufficient cpu. no new claims to deallocate, preemption: 0/25 nodes are available: 25 Preemption is not helpful for scheduling."
---
apiVersion: v1
kind: Pod
metadata:
  name: finetune-1
  namespace: team-vision
  uid: a1f9885f-9983-493a-a32d-9d5972ac4dbf
  labels:
    app.kubernetes.io/name: finetune
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: finetune
    image: simulated.invalid/finetune:1
    resources:
      requests:
        cpu: "32"
        memory: 256Gi
        nvidia.com/gpu: "4"
      limits:
        cpu: "32"
        memory: 256Gi
        nvidia.com/gpu: "4"
  volumes:
  - name: kube-api-access-p87vx
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  conditions:
  - type: PodScheduled
    status: "False"
    reason: Unschedulable
    message: "0/25 nodes are available: 1 node(s) were unschedulable, 16 node(s) didn't match Pod's node affinity/selector, 3 Insufficient cpu, 3 Insufficient memory, 4 Insufficient nvidia.com/gpu, 4 node(s) had untolerated taint(s). no new claims to deallocate, preemption: 0/25 nodes are available: 21 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod."
---
apiVersion: v1
kind: Pod
metadata:
  name: finetune-2
  namespace: team-vision
  uid: 67a113a1-44bb-416b-ad88-4c1a606b3e08
  labels:
    app.kubernetes.io/name: finetune
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: finetune
    image: simulated.invalid/finetune:1
    resources:
      requests:
        cpu: "32"
        memory: 256Gi
        nvidia.com/gpu: "4"
      limits:
        cpu: "32"
        memory: 256Gi
        nvidia.com/gpu: "4"
  volumes:
  - name: kube-api-access-vbt86
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  conditions:
  - type: PodScheduled
    status: "False"
    reason: Unschedulable
    message: "0/25 nodes are available: 1 node(s) were unschedulable, 16 node(s) didn't match Pod's node affinity/selector, 3 Insufficient cpu, 3 Insufficient memory, 4 Insufficient nvidia.com/gpu, 4 node(s) had untolerated taint(s). no new claims to deallocate, preemption: 0/25 nodes are available: 21 Preemption is not helpful for scheduling, 4 No preemption victims found for incoming pod."
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-1
  namespace: team-vision
  uid: eb42a6d2-918d-4d0f-8021-eb8e31137ce6
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-1
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-295c4
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-2
  namespace: team-vision
  uid: bf0cc168-aba8-4c23-9daa-d91448dbe758
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-1
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-lk8bf
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-3
  namespace: team-vision
  uid: c3eda196-ffe9-4fd2-8892-8922f215bf42
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-1
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-8rk2t
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-4
  namespace: team-vision
  uid: 4a55d1e9-e6ca-4d9c-bd4b-9b1263ad8640
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-2
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-j4p7j
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-5
  namespace: team-vision
  uid: 87393eb6-27f1-4d43-bc97-0778dd164f6a
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-2
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-sfbpp
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-6
  namespace: team-vision
  uid: 37b0523a-2afb-45e2-9123-4b40ef4dc6e2
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-3
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-sbdx7
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-7
  namespace: team-vision
  uid: 3ff1a887-72e9-4281-bf64-cdfc92825db3
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: l4-spot-3
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: inference
    image: simulated.invalid/inference:1
    resources:
      requests:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "6"
        memory: 24Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-wzhmj
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: labeler-1
  namespace: team-vision
  uid: 0b7015fd-306e-4c45-ba4c-bc65341f05eb
  labels:
    app.kubernetes.io/name: labeler
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeSelector:
    pool: l4-spot
  tolerations:
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: labeler
    image: simulated.invalid/labeler:1
    resources:
      requests:
        cpu: "4"
        memory: 16Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "4"
        memory: 16Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-5qctj
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  conditions:
  - type: PodScheduled
    status: "False"
    reason: Unschedulable
    message: "0/25 nodes are available: 1 node(s) were unschedulable, 11 node(s) had untolerated taint(s), 13 node(s) didn't match Pod's node affinity/selector. no new claims to deallocate, preemption: 0/25 nodes are available: 25 Preemption is not helpful for scheduling."
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-1
  namespace: team-vision
  uid: b61e8c3d-859f-47ad-908a-ad4d649658d8
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-1
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-2dxnb
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-10
  namespace: team-vision
  uid: 882a0451-df63-409b-87b5-499dac265071
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-4
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-chzrk
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-11
  namespace: team-vision
  uid: af42a74b-5f77-49f8-96ab-aecc3767ef91
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-4
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-48hkd
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-12
  namespace: team-vision
  uid: 1933b995-9b03-4f52-acd5-e9b775d10832
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-4
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-qjhqr
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-2
  namespace: team-vision
  uid: 2344d33f-871b-4c4b-bab2-b2d6e1156323
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-2
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-9drsc
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-3
  namespace: team-vision
  uid: 7599f32d-443d-42f7-aa0e-65fdac230d18
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-2
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-4s2dg
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-4
  namespace: team-vision
  uid: ce2a857b-9511-4a04-a2be-b221f2c2de62
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-2
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-t6jg2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-5
  namespace: team-vision
  uid: a08cb621-4d43-4e14-8f39-cd9fa9e9cf88
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-3
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-rk57c
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-6
  namespace: team-vision
  uid: f21c1fb6-bf94-4b20-a9ab-4440f4ccd809
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-3
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-cq9c9
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-7
  namespace: team-vision
  uid: 7a5c5c18-49d4-4700-862a-59bf9ac155d2
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-3
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-jcdcd
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-8
  namespace: team-vision
  uid: 4150a8c9-95f5-4fb4-b818-73c262188fae
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-3
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-6wgzr
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-9
  namespace: team-vision
  uid: 83870089-7e9a-485c-a3df-9f853090b64f
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeName: a100-4
  nodeSelector:
    pool: a100
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  - key: node.kubernetes.io/unreachable
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 300
  containers:
  - name: trainer
    image: simulated.invalid/trainer:1
    resources:
      requests:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
      limits:
        cpu: "8"
        memory: 64Gi
        nvidia.com/gpu: "1"
  volumes:
  - name: kube-api-access-dt99s
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
    ready: true
  startTime: "2027-01-02T04:26:47Z"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: compute
  namespace: team-data
  uid: d295e6f0-b52e-4f91-b688-72227c6e274c
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  hard:
    requests.cpu: "96"
    requests.memory: 640Gi
    requests.nvidia.com/gpu: "4"
status:
  hard:
    requests.cpu: "96"
    requests.memory: 640Gi
    requests.nvidia.com/gpu: "4"
  used:
    requests.cpu: "72"
    requests.memory: 448Gi
    requests.nvidia.com/gpu: "0"
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-cluster-critical
  uid: cde0f103-f6ba-4e3d-8574-06051f6edc0b
  creationTimestamp: "2027-01-02T04:26:43Z"
value: 2000000000
preemptionPolicy: PreemptLowerPriority
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-node-critical
  uid: 7c2ba812-6a89-4bf2-af7f-cdffab4b81f2
  creationTimestamp: "2027-01-02T04:26:43Z"
value: 2000001000
preemptionPolicy: PreemptLowerPriority
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: simulated
  uid: ec3fdd85-aa2c-49b8-ae91-7cf11ffdc6a5
  annotations:
    storageclass.kubernetes.io/is-default-class: "true"
  creationTimestamp: "2027-01-02T04:26:46Z"
provisioner: simulated.berth.dev
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: gpu.nvidia.com
  uid: 2bb51e0e-9a6f-4c46-a7c4-82d2929e4743
  labels:
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  selectors:
  - cel:
      expression: device.driver == 'gpu.nvidia.com' && device.attributes['gpu.nvidia.com'].type == 'gpu'
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: l40s-1-gpu.nvidia.com
  uid: 737a221f-3c85-4c1c-827d-e8bd2f2d0333
  labels:
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  driver: gpu.nvidia.com
  pool:
    name: l40s-1
    generation: 1
    resourceSliceCount: 1
  nodeName: l40s-1
  devices:
  - name: gpu-0
    attributes:
      productName:
        string: NVIDIA L40S
      type:
        string: gpu
    capacity:
      memory:
        value: 46068Mi
  - name: gpu-1
    attributes:
      productName:
        string: NVIDIA L40S
      type:
        string: gpu
    capacity:
      memory:
        value: 46068Mi
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: l40s-2-gpu.nvidia.com
  uid: dd1bedca-bb4e-4a0d-9385-31f7e1ef5f72
  labels:
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  driver: gpu.nvidia.com
  pool:
    name: l40s-2
    generation: 1
    resourceSliceCount: 1
  nodeName: l40s-2
  devices:
  - name: gpu-0
    attributes:
      productName:
        string: NVIDIA L40S
      type:
        string: gpu
    capacity:
      memory:
        value: 46068Mi
  - name: gpu-1
    attributes:
      productName:
        string: NVIDIA L40S
      type:
        string: gpu
    capacity:
      memory:
        value: 46068Mi
---
apiVersion: berth.dev/v1alpha1
kind: PlacementRule
metadata:
  name: kept
  uid: 2ddcbcb5-73e5-4a78-933b-b70be42e37a8
  creationTimestamp: "2027-01-02T04:26:59Z"
spec:
  namespaceSelector:
    matchLabels:
      billing: kept
    matchExpressions:
    - key: frozen
      operator: DoesNotExist
  podSets:
  - main
  when: Submit
  updates:
    labels:
      cost-center: kept
    annotations:
      example.com/owner: platform
    nodeSelector:
      kubernetes.io/os: linux
    tolerations:
    - key: kept
      operator: Exists
  reservedTaints:
  - key: kept
    value: "yes"
    effect: NoSchedule
  exemptDaemonSets: true
  requireRoom: true
  retryAfterSeconds: 90
---
apiVersion: berth.dev/v1alpha1
kind: PlacementRule
metadata:
  name: research-budget
  uid: 0166b736-3b57-4bcd-8486-bb01cc7815a7
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: team-research
  when: Admission
  updates:
    labels:
      cost-center: research
    annotations:
      example.com/budget: research-2027
  requireRoom: true
  retryAfterSeconds: 30
---
apiVersion: berth.dev/v1alpha1
kind: PlacementRule
metadata:
  name: research-in-europe
  uid: ccb65698-15e4-4878-9613-54c73f080ae2
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: team-research
  when: Submit
  updates:
    nodeSelector:
      topology.kubernetes.io/region: eu-west
---
apiVersion: berth.dev/v1alpha1
kind: PlacementRule
metadata:
  name: research-nodes
  uid: 0af3f1f6-3588-41f5-9b77-1ba491be51a0
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: team-research
  when: Submit
  updates: {}
  reservedTaints:
  - key: dedicated
    value: research
  exemptDaemonSets: true
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: research
  namespace: team-research
  uid: dcddbd2e-225b-4b5a-8c15-c59a5257ffbe
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  clusterQueue: shared
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: shared
  uid: d9988fbb-bcc8-4043-85a4-b59279bca9f5
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  resourceGroups:
  - coveredResources:
    - cpu
    - memory
    - nvidia.com/gpu
    flavors:
    - name: general
      resources:
      - name: cpu
        nominalQuota: "24"
      - name: memory
        nominalQuota: 96Gi
      - name: nvidia.com/gpu
    - name: l4-spot
      resources:
      - name: cpu
        nominalQuota: "48"
      - name: memory
        nominalQuota: 192Gi
      - name: nvidia.com/gpu
        nominalQuota: "6"
  namespaceSelector: {}
  admissionChecksStrategy:
    admissionChecks:
    - name: research-budget
status:
  conditions:
  - type: Active
    status: "True"
    reason: Ready
    message: The simulated Kueue can admit new workloads
    lastTransitionTime: "2027-01-02T04:26:48Z"
  flavorsReservation:
  - name: general
    resources:
    - name: cpu
    - name: memory
    - name: nvidia.com/gpu
  - name: l4-spot
    resources:
    - name: cpu
    - name: memory
    - name: nvidia.com/gpu
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: general
  uid: 9b504578-45f7-4788-ad7d-130c757da4c2
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeLabels:
    pool: general
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: l4-spot
  uid: 14f8c5ac-1a70-40b8-a8e6-e1d08e5d1df1
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  nodeLabels:
    pool: l4-spot
  tolerations:
  - key: nvidia.com/gpu
    operator: Exists
    effect: NoSchedule
  - key: spot
    operator: Equal
    value: "true"
    effect: NoSchedule
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata:
  name: research-budget
  uid: bba10eb2-3ee5-4883-98f6-df23159ecaf9
  creationTimestamp: "2027-01-02T04:26:47Z"
spec:
  controllerName: berth.dev/placement
  parameters:
    apiGroup: berth.dev
    kind: PlacementRule
    name: research-budget
---
apiVersion: berth.dev/v1alpha1
kind: DeclaredPool
metadata:
  name: h100
  uid: 008e3d9f-8c23-4c56-91a0-82d5c3a955f2
  labels:
    berth.dev/simulated: "true"
  creationTimestamp: "2027-01-02T04:26:46Z"
spec:
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    node.kubernetes.io/instance-type: h100-96
    nvidia.com/gpu.count: "8"
    nvidia.com/gpu.family: hopper
    nvidia.com/gpu.memory: "81559"
    nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
    pool: h100
    topology.kubernetes.io/region: eu-west
  taints:
  - key: nvidia.com/gpu
    value: present
    effect: NoSchedule
  allocatable:
    cpu: "96"
    ephemeral-storage: 500Gi
    memory: 1Ti
    nvidia.com/gpu: "8"
    pods: "110"
  maxNodes: 4
  zones:
  - eu-west-a
  - eu-west-b
---
apiVersion: berth.dev/v1alpha1
kind: DeclaredPool
metadata:
  name: kept
  uid: 64297753-142f-4b74-9db7-0d1f03d83f7d
  creationTimestamp: "2027-01-02T04:26:59Z"
spec:
  labels:
    pool: kept
  taints:
  - key: kept
    value: "yes"
    effect: NoSchedule
  allocatable:
    cpu: "16"
    memory: 64Gi
    nvidia.com/gpu: "2"
  maxNodes: 4
  zones:
  - zone-a
  - zone-b
  nodeGroups:
  - kept-a
  - kept-b
---
apiVersion: berth.dev/v1alpha1
kind: WorkloadKind
metadata:
  name: simulations.example.com
  uid: d62e2d45-0165-4a72-abc5-e219aa9aa159
  creationTimestamp: "2027-01-02T04:26:49Z"
spec:
  group: example.com
  version: v1
  kind: Simulation
  podSets:
  - name: shard
    template: /spec/shard
    container: solver
    when: has(object.spec.shard)
    count: object.spec.shards * 2
    replicas: /spec/shards
    helper: "false"
    podLabels:
      example.com/role: shard
    adds: "{'priorityClassName': object.spec.?priority.orValue('')}"
  podLabels:
    example.com/simulation: $(name)
  gang: object.spec.shards
  exclusive:
    topologyKey: object.spec.domain
    groups: object.spec.shards
    label: example.com/group
  volumeClaimTemplates: /spec/claims
  state:
    succeeded: object.status.phase == 'Done'
    failed: object.status.phase == 'Failed'
    stopped: object.status.phase == 'Paused'
    message: object.status.message
  stop:
    field: /spec/paused
  onChange: Rolling
  kueue:
    holds: Pods
    when: has(object.spec.shards)
  invalid:
  - when: object.spec.shards < 0
    message: Shards cannot be negative.
  unknown:
  - when: has(object.spec.plugins)
    message: Plugins may add pods.
---
apiVersion: berth.dev/v1alpha1
kind: PriceList
metadata:
  name: kept
  uid: b3bedaf0-1584-4d19-9c8b-bc29a7ae76bd
  creationTimestamp: "2027-01-02T04:26:49Z"
spec:
  currency: EUR
  prices:
  - model: A100
    gpu: 360.0
  - model: A100
    spot: true
    gpu: 1.5
  - pool: kept
    gpu: 1.2
  - cpu: 0.032
    memory: 0.004
---
apiVersion: v1
kind: Service
metadata:
  name: kubernetes
  namespace: default
  uid: 3ccd62e0-86e0-4450-88eb-bc4baad141ff
  labels:
    component: apiserver
    provider: kubernetes
  creationTimestamp: "2027-01-02T04:26:44Z"
---
apiVersion: berth.dev/v1alpha1
kind: ClusterFacts
metadata:
  name: cluster
extendedResourceToleration: false
kubernetesVersion: "1.34"
