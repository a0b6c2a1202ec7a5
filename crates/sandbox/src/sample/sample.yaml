# A pool's nodes are named POOL-1, POOL-2, … and take its zones in turn. Memory is in GiB.
pools:
  - name: general
    count: 7
    named: [ray-test-worker2]
    cordoned: [general-7]
    zones: [eu-west-a, eu-west-b, us-east-a]
    size: {cpu: 32, memory: 128}
  - name: high-memory
    count: 2
    zones: [us-east-a]
    size: {cpu: 64, memory: 512}
  - name: a100
    count: 4
    zones: [eu-west-a, eu-west-b]
    size: {cpu: 48, memory: 384, gpu: 4}
    labels:
      nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
      nvidia.com/gpu.family: ampere
      nvidia.com/gpu.memory: "81920"
      nvidia.com/gpu.count: "4"
    taints:
      - &gpu-taint {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  - name: h100
    count: 0
    max: 4
    zones: [eu-west-a, eu-west-b]
    size: {cpu: 96, memory: 1024, gpu: 8}
    labels:
      nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3
      nvidia.com/gpu.family: hopper
      nvidia.com/gpu.memory: "81559"
      nvidia.com/gpu.count: "8"
    taints: [*gpu-taint]
  - name: l4-spot
    count: 4
    zones: [eu-west-a, eu-west-b]
    size: {cpu: 48, memory: 192, gpu: 4}
    labels:
      nvidia.com/gpu.product: NVIDIA-L4
      nvidia.com/gpu.family: ada-lovelace
      nvidia.com/gpu.memory: "23034"
      nvidia.com/gpu.count: "4"
      capacity-type: spot
    taints:
      - *gpu-taint
      - {key: spot, value: "true", effect: NoSchedule}
  - name: mig
    count: 1
    zones: [us-east-a]
    size: {cpu: 16, memory: 128}
    mig: {1g.5gb: 4, 3g.20gb: 1}
    labels:
      nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB
      nvidia.com/gpu.family: ampere
      nvidia.com/gpu.memory: "40960"
      nvidia.com/gpu.count: "1"
      nvidia.com/mig.strategy: mixed
    taints: [*gpu-taint]
  # Its GPUs are in ResourceSlices, so it takes a claim to get one.
  - name: l40s
    count: 2
    zones: [us-east-a]
    size: {cpu: 16, memory: 128}
    devices: {count: 2, product: NVIDIA L40S, memory: 46068Mi}
    labels:
      nvidia.com/gpu.product: NVIDIA-L40S
      nvidia.com/gpu.family: ada-lovelace
      nvidia.com/gpu.memory: "46068"
      nvidia.com/gpu.count: "2"
    taints: [*gpu-taint]
  - name: arm64
    count: 2
    zones: [eu-west-b, us-east-a]
    size: {cpu: 16, memory: 64}
    labels: {kubernetes.io/arch: arm64}
  - name: windows
    count: 2
    zones: [eu-west-a, us-east-a]
    size: {cpu: 16, memory: 64}
    labels: {kubernetes.io/os: windows}

# Every namespace below gets every template.
templates:
  small:
    shape: &small
      size: {cpu: 2, memory: 4}
  a100:
    displayName: NVIDIA A100
    description: For training. Take up to a whole node.
    ranges:
      cpu: {min: "4", max: "48"}
      memory: {min: 32Gi, max: 384Gi}
      nvidia.com/gpu: {min: "1", max: "4"}
    shape: &a100
      size: {cpu: 8, memory: 64, gpu: 1}
      nodeSelector: {pool: a100}
      tolerations:
        - &gpu {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  h100:
    displayName: NVIDIA H100
    description: For large training runs. Its nodes are added when pods need them.
    shape:
      size: {cpu: 8, memory: 64, gpu: 1}
      nodeSelector: {pool: h100}
      tolerations: [*gpu]
  l4-spot:
    displayName: Spot L4
    description: For inference, and for work that can be interrupted.
    shape: &l4-spot
      size: {cpu: 6, memory: 24, gpu: 1}
      nodeSelector: {pool: l4-spot}
      tolerations:
        - *gpu
        - &spot {key: spot, operator: Equal, value: "true", effect: NoSchedule}
  high-memory:
    shape: &high-memory
      size: {cpu: 16, memory: 256}
      nodeSelector: {pool: high-memory, topology.kubernetes.io/region: us-east}

# These are in the catalog's namespace, which offers them to all others.
catalog:
  notebook:
    displayName: Notebook
    description: For interactive work on the general pool.
    ranges:
      cpu: {min: "1", max: "8"}
      memory: {min: 2Gi, max: 32Gi}
    shape:
      size: {cpu: 4, memory: 8}
      nodeSelector: {pool: general}
  arm-build:
    displayName: Arm build
    description: For building arm64 images.
    locked: true
    shape:
      size: {cpu: 8, memory: 16}
      nodeSelector: {kubernetes.io/arch: arm64}

namespaces:
  - name: default
  - name: team-vision
    nodeSelector: {topology.kubernetes.io/region: eu-west}
    tolerations: [*spot]
  - name: team-platform
    labels: {berth.dev/webhook: enforce}
    nodeSelector: {pool: general}
  - name: team-data
    quota: {requests.cpu: "96", requests.memory: 640Gi, requests.nvidia.com/gpu: "4"}
  - name: team-edge
    nodeSelector: {pool: arm64}
  - name: team-research
  - name: submariner-operator

# Pods that already run, and how many of them on which node.
apps:
  - name: trainer
    namespace: team-vision
    shape: *a100
    nodes: {a100-1: 1, a100-2: 3, a100-3: 4, a100-4: 4}
  - name: inference
    namespace: team-vision
    shape: *l4-spot
    nodes: {l4-spot-1: 3, l4-spot-2: 2, l4-spot-3: 2}
  - name: feature-store
    namespace: team-data
    shape: *high-memory
    nodes: {high-memory-1: 1}
  - name: etl
    namespace: team-data
    shape: {size: {cpu: 14, memory: 48}, nodeSelector: {pool: general}}
    nodes: {general-3: 2, general-6: 2}
  - name: web
    namespace: default
    shape: {size: {cpu: 10, memory: 32}, nodeSelector: {pool: general}}
    nodes: {general-1: 3, general-2: 3, general-4: 2, general-5: 2, general-7: 1}
  - name: gateway
    namespace: team-edge
    shape: *small
    nodes: {arm64-1: 2, arm64-2: 1}

  # These wait, each for another reason: its GPUs are free only in pieces, a toleration is missing, no node is as large.
  - name: finetune
    namespace: team-vision
    shape: {size: {cpu: 32, memory: 256, gpu: 4}, nodeSelector: {pool: a100}, tolerations: [*gpu]}
    waiting: 2
  - name: labeler
    namespace: team-vision
    shape: {size: {cpu: 4, memory: 16, gpu: 1}, nodeSelector: {pool: l4-spot}, tolerations: [*spot]}
    waiting: 1
  - name: transcoder
    namespace: team-edge
    shape: {size: {cpu: 24, memory: 32}, nodeSelector: {pool: arm64}}
    waiting: 1

# Made up. The slices of a card have none, to show a cost that is not known.
prices:
  currency: USD
  prices:
    - {model: H100, gpu: 6.5}
    - {model: A100, gpu: 3.4}
    - {model: L40S, gpu: 1.9}
    - {model: L4, gpu: 0.35, spot: true}
    - {cpu: 0.032, memory: 0.004}
    - {cpu: 0.011, memory: 0.0015, spot: true}

# The further clusters of `--clusters`, each with so many nodes of some of the pools above.
siblings:
  training: {general: 2, h100: 2, a100: 2}
  inference: {general: 3, l4-spot: 6, l40s: 1}
