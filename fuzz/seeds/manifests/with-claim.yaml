kind: PersistentVolumeClaim
metadata: {name: data}
spec: {storageClassName: s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
kind: StorageClass
metadata: {name: s}
provisioner: disks
volumeBindingMode: WaitForFirstConsumer
---
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: a, resources: {limits: {nvidia.com/gpu: 1}}}]
  tolerations: [{key: gpu, operator: Exists}]
  volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]
