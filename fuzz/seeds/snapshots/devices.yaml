{kind: Namespace, metadata: {name: team}}
---
{kind: Node, metadata: {name: a, labels: {kubernetes.io/os: linux, kubernetes.io/hostname: a, rack: r, pool: p}}, status: {allocatable: {cpu: 4, memory: 8Gi, pods: 9, nvidia.com/gpu: 2}}}
---
{kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: "device.driver == 'gpu.nvidia.com'"}}]}}
---
{kind: ResourceSlice, metadata: {name: a}, spec: {driver: gpu.nvidia.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: g, attributes: {productName: {string: NVIDIA L4}, v: {version: 1.2.3}}, capacity: {memory: {value: 24Gi}}}]}}
---
{kind: ResourceClaimTemplate, metadata: {name: one, namespace: team}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, count: 1, selectors: [{cel: {expression: "device.capacity['gpu.nvidia.com'].memory.isGreaterThan(quantity('1Gi')) && device.attributes['gpu.nvidia.com'].v.major() == 1"}}]}}]}}}}
---
{kind: Job, metadata: {name: j}, spec: {parallelism: 2, activeDeadlineSeconds: 60, template: {spec: {restartPolicy: Never, resourceClaims: [{name: g, resourceClaimTemplateName: one}], containers: [{name: c, image: i, resources: {limits: {cpu: 3}}}]}}}}
