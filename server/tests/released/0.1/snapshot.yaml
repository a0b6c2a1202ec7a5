---
apiVersion: v1
kind: Namespace
metadata:
  name: berth-catalog
  labels:
    kubernetes.io/metadata.name: berth-catalog
---
apiVersion: v1
kind: Namespace
metadata:
  name: default
  labels:
    kubernetes.io/metadata.name: default
---
apiVersion: v1
kind: Namespace
metadata:
  name: kept
  labels:
    berth.dev/webhook: warn
    billing: kept
    kubernetes.io/metadata.name: kept
  annotations:
    controller.devfile.io/node-selector: "{\"kubernetes.io/arch\":\"amd64\"}"
    controller.devfile.io/pod-tolerations: "[{\"key\":\"team\",\"operator\":\"Equal\",\"value\":\"kept\",\"effect\":\"NoSchedule\"}]"
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-node-lease
  labels:
    kubernetes.io/metadata.name: kube-node-lease
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-public
  labels:
    kubernetes.io/metadata.name: kube-public
---
apiVersion: v1
kind: Namespace
metadata:
  name: kube-system
  labels:
    kubernetes.io/metadata.name: kube-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: submariner-operator
  labels:
    kubernetes.io/metadata.name: submariner-operator
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-data
  labels:
    kubernetes.io/metadata.name: team-data
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-edge
  labels:
    kubernetes.io/metadata.name: team-edge
  annotations:
    controller.devfile.io/node-selector: "{\"pool\":\"arm64\"}"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-platform
  labels:
    berth.dev/webhook: enforce
    kubernetes.io/metadata.name: team-platform
  annotations:
    controller.devfile.io/node-selector: "{\"pool\":\"general\"}"
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-research
  labels:
    kubernetes.io/metadata.name: team-research
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-vision
  labels:
    kubernetes.io/metadata.name: team-vision
  annotations:
    controller.devfile.io/node-selector: "{\"topology.kubernetes.io/region\":\"eu-west\"}"
    controller.devfile.io/pod-tolerations: "[{\"effect\":\"NoSchedule\",\"key\":\"spot\",\"operator\":\"Equal\",\"value\":\"true\"}]"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: arm-build
  namespace: berth-catalog
  labels:
    ray.io/compute-template: arm-build
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: notebook
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: full
    ray.io/config-type: compute-template
data:
  berth.annotations: "{\"example.com/note\":\"a \\\"quoted\\\" text\"}"
  berth.description: Before
  berth.display-name: Full · größe
  berth.labels: "{\"tier\":\"gold\"}"
  berth.limits: "{\"cpu\":\"4\",\"memory\":\"8Gi\"}"
  berth.node-affinity: topology.kubernetes.io/zone!=nowhere
  berth.ranges: "{\"cpu\":{\"min\":\"1\",\"max\":\"4\"}}"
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: a100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: h100
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: high-memory
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: l4-spot
    ray.io/config-type: compute-template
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
  labels:
    ray.io/compute-template: small
    ray.io/config-type: compute-template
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
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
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
---
apiVersion: v1
kind: Node
metadata:
  name: a100-2
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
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
---
apiVersion: v1
kind: Node
metadata:
  name: a100-3
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-3
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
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
---
apiVersion: v1
kind: Node
metadata:
  name: a100-4
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a100-4
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: a100-48
    nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
    pool: a100
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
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
---
apiVersion: v1
kind: Node
metadata:
  name: arm64-1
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
---
apiVersion: v1
kind: Node
metadata:
  name: arm64-2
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-1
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-2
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-3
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-4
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-5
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-6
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
---
apiVersion: v1
kind: Node
metadata:
  name: general-7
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
---
apiVersion: v1
kind: Node
metadata:
  name: high-memory-1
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
---
apiVersion: v1
kind: Node
metadata:
  name: high-memory-2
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
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-1
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-1
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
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
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-2
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-2
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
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
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-3
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-3
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-a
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
---
apiVersion: v1
kind: Node
metadata:
  name: l4-spot-4
  labels:
    berth.dev/simulated: "true"
    capacity-type: spot
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: l4-spot-4
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: l4-spot-48
    nvidia.com/gpu.product: NVIDIA-L4
    pool: l4-spot
    topology.kubernetes.io/region: eu-west
    topology.kubernetes.io/zone: eu-west-b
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
---
apiVersion: v1
kind: Node
metadata:
  name: ray-test-worker2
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
---
apiVersion: v1
kind: Node
metadata:
  name: windows-1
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
---
apiVersion: v1
kind: Node
metadata:
  name: windows-2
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
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-vb8hq
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-10
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-fhfp2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-11
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-mtk5x
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-2
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-s7rpz
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-3
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-gfvr9
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-4
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-7vss2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-5
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-7pqv4
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-6
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-8zjzl
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-nw55k
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-8
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-lgltg
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: web-9
  namespace: default
  labels:
    app.kubernetes.io/name: web
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "10"
        memory: 32Gi
      limits:
        cpu: "10"
        memory: 32Gi
  volumes:
  - name: kube-api-access-2pnbt
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: web
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-1
  namespace: team-data
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-sm4m4
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-2
  namespace: team-data
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-9lgss
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-3
  namespace: team-data
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-pntvp
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-4
  namespace: team-data
  labels:
    app.kubernetes.io/name: etl
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "14"
        memory: 48Gi
      limits:
        cpu: "14"
        memory: 48Gi
  volumes:
  - name: kube-api-access-7rhk2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: etl
---
apiVersion: v1
kind: Pod
metadata:
  name: feature-store-1
  namespace: team-data
  labels:
    app.kubernetes.io/name: feature-store
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "16"
        memory: 256Gi
      limits:
        cpu: "16"
        memory: 256Gi
  volumes:
  - name: kube-api-access-qsn4c
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: feature-store
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-1
  namespace: team-edge
  labels:
    app.kubernetes.io/name: gateway
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "2"
        memory: 4Gi
      limits:
        cpu: "2"
        memory: 4Gi
  volumes:
  - name: kube-api-access-6ffkj
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: gateway
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-2
  namespace: team-edge
  labels:
    app.kubernetes.io/name: gateway
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "2"
        memory: 4Gi
      limits:
        cpu: "2"
        memory: 4Gi
  volumes:
  - name: kube-api-access-pzsrx
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: gateway
---
apiVersion: v1
kind: Pod
metadata:
  name: gateway-3
  namespace: team-edge
  labels:
    app.kubernetes.io/name: gateway
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "2"
        memory: 4Gi
      limits:
        cpu: "2"
        memory: 4Gi
  volumes:
  - name: kube-api-access-gr2ms
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: gateway
---
apiVersion: v1
kind: Pod
metadata:
  name: transcoder-1
  namespace: team-edge
  labels:
    app.kubernetes.io/name: transcoder
    berth.dev/simulated: "true"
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
    resources:
      requests:
        cpu: "24"
        memory: 32Gi
      limits:
        cpu: "24"
        memory: 32Gi
  volumes:
  - name: kube-api-access-s9wpj
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: finetune-1
  namespace: team-vision
  labels:
    app.kubernetes.io/name: finetune
    berth.dev/simulated: "true"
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
  - name: kube-api-access-rv7hb
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: finetune-2
  namespace: team-vision
  labels:
    app.kubernetes.io/name: finetune
    berth.dev/simulated: "true"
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
  - name: kube-api-access-g6svx
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-1
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-v2zjr
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-2
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-pttvp
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-3
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-jxwqt
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-4
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-qrhdd
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-5
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-vkp4c
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-6
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-9zbjv
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: inference-7
  namespace: team-vision
  labels:
    app.kubernetes.io/name: inference
    berth.dev/simulated: "true"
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
  - name: kube-api-access-465tx
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: inference
---
apiVersion: v1
kind: Pod
metadata:
  name: labeler-1
  namespace: team-vision
  labels:
    app.kubernetes.io/name: labeler
    berth.dev/simulated: "true"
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
  - name: kube-api-access-cx54g
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-1
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-5z8rt
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-10
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-p8t8k
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-11
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-m4j4p
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-12
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-jxmfq
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-2
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-txvrm
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-3
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-jvpmg
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-4
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-5hwj2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-5
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-l428x
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-6
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-5nbx9
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-7
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-5wgvn
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-8
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-k4xz2
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: Pod
metadata:
  name: trainer-9
  namespace: team-vision
  labels:
    app.kubernetes.io/name: trainer
    berth.dev/simulated: "true"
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
  - name: kube-api-access-jz6dw
  priority: 0
  preemptionPolicy: PreemptLowerPriority
  schedulerName: default-scheduler
status:
  phase: Running
  containerStatuses:
  - name: trainer
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: compute
  namespace: team-data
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
value: 2000000000
preemptionPolicy: PreemptLowerPriority
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-node-critical
value: 2000001000
preemptionPolicy: PreemptLowerPriority
---
apiVersion: berth.dev/v1alpha1
kind: PlacementRule
metadata:
  name: kept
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
spec:
  clusterQueue: shared
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: shared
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
spec:
  nodeLabels:
    pool: general
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: l4-spot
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
  labels:
    berth.dev/simulated: "true"
spec:
  labels:
    berth.dev/simulated: "true"
    capacity-type: on-demand
    node.kubernetes.io/instance-type: h100-96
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
kind: ClusterFacts
metadata:
  name: cluster
extendedResourceToleration: false
