# Devices as a later Kubernetes has them, and a pool with no nodes yet.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: {name: gpu, labels: {kubernetes.io/os: linux}}
    status: {allocatable: {cpu: "8", memory: 64Gi, pods: "110"}, nodeInfo: {kubeletVersion: v1.36.0}}
  - apiVersion: resource.k8s.io/v1
    kind: DeviceClass
    metadata: {name: gpu.nvidia.com}
    spec: {extendedResourceName: nvidia.com/gpu}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: gpu}
    spec:
      driver: gpu.nvidia.com
      nodeName: gpu
      pool: {name: gpu, generation: 1, resourceSliceCount: 1}
      devices:
        - {name: held, attributes: &l4 {productName: {string: NVIDIA L4}}}
        - {name: worn, attributes: *l4, taints: [{key: example.com/worn, effect: NoSchedule}]}
        - {name: free, attributes: *l4}
  - apiVersion: v1
    kind: Pod
    metadata: {name: user, namespace: team}
    spec:
      nodeName: gpu
      resourceClaims: [{name: gpu, resourceClaimName: held}]
      containers: [{name: main, image: app}]
    status: {phase: Running}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: held, namespace: team}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.nvidia.com}}]}}
    status:
      allocation: {devices: {results: [{request: gpu, driver: gpu.nvidia.com, pool: gpu, device: held}]}}
      reservedFor: [{resource: pods, name: user, uid: 1a2b}]
  - apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: burst}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
          requirements: [{key: karpenter.k8s.aws/instance-family, operator: In, values: [p5en]}]
    status: {conditions: [{type: Ready, status: "True"}]}
