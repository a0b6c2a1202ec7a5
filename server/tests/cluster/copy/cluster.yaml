# A cluster as kubectl prints one, with what a second API server would change or refuse.
apiVersion: v1
kind: List
items:
  - {apiVersion: berth.dev/v1alpha1, kind: ClusterFacts, metadata: {name: cluster}, extendedResourceToleration: true}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: team}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: team, uid: 0a1b, resourceVersion: "7", labels: {pod-security.kubernetes.io/enforce: baseline}}
  - apiVersion: v1
    kind: Node
    metadata: {name: cpu, labels: {kubernetes.io/hostname: cpu, topology.kubernetes.io/zone: a}}
    status: {allocatable: {cpu: "8", memory: 16Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata: {name: gpu, labels: {kubernetes.io/hostname: gpu, topology.kubernetes.io/zone: b}}
    spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
    status: {allocatable: {cpu: "8", memory: 16Gi, pods: "110", nvidia.com/gpu: "2"}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-node-critical}, value: 2000001000}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 10, globalDefault: true}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, handler: vm, overhead: {podFixed: {cpu: "2"}}}
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: small, namespace: team}
    spec: {limits: [{type: Container, max: {cpu: "2"}, default: {cpu: "2"}, defaultRequest: {cpu: "2"}}]}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: compute, namespace: team}
    spec: {hard: {requests.cpu: "3"}}
    status: {hard: {requests.cpu: "3"}, used: {requests.cpu: "4"}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web
      namespace: team
      labels: {app: web, revision: "1"}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: 2c3d, controller: true}]
    spec:
      nodeName: cpu
      serviceAccountName: web
      priorityClassName: deleted-since
      priority: 500
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              matchLabelKeys: [revision]
              labelSelector: {matchExpressions: [{key: revision, operator: In, values: ["1"]}]}
              namespaceSelector: {}
      containers:
        - name: web
          image: web:1
          securityContext: {privileged: true}
          ports: [{containerPort: 80, hostPort: 8080}]
          resources: {requests: {cpu: "4"}}
      ephemeralContainers: [{name: debug, image: debug:1}]
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
        - {name: settings, configMap: {name: settings}}
        - {name: legacy, iscsi: {targetPortal: 10.0.0.9, iqn: "iqn.2001-04.com.example:disk", lun: 0}}
    status: {phase: Running, qosClass: Burstable}
  - apiVersion: v1
    kind: Pod
    metadata: {name: finished, namespace: unlisted}
    spec: {nodeName: cpu, restartPolicy: Never, containers: [{name: job, image: job:1, resources: {requests: {cpu: "4"}}}]}
    status: {phase: Succeeded}
  - apiVersion: v1
    kind: Pod
    metadata: {name: terminating, namespace: default, deletionTimestamp: "2026-01-01T00:00:00Z"}
    spec: {nodeName: cpu, containers: [{name: old, image: old:1, resources: {requests: {cpu: "1"}}}]}
    status: {phase: Running}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disks}, provisioner: disk.example.com}
  - apiVersion: storage.k8s.io/v1
    kind: CSINode
    metadata: {name: cpu, ownerReferences: [{apiVersion: v1, kind: Node, name: cpu, uid: 4e5f}]}
    spec: {drivers: [{name: disk.example.com, nodeID: cpu, allocatable: {count: 1}}]}
  - apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: data-on-cpu}
    spec: {attacher: disk.example.com, nodeName: cpu, source: {persistentVolumeName: data}}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: team, uid: 6a7b, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {storageClassName: disks, volumeName: data, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    status: {phase: Bound}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: data, labels: {topology.kubernetes.io/zone: a}}
    spec:
      storageClassName: disks
      accessModes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      claimRef: {namespace: team, name: data, uid: 6a7b}
      csi: {driver: disk.example.com, volumeHandle: disk-1}
    status: {phase: Bound}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: shared}
    spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, nfs: {server: files.example.com, path: /shared}}
    status: {phase: Available}
