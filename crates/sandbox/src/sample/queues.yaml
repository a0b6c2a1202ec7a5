- apiVersion: berth.dev/v1alpha1
  kind: PlacementRule
  metadata: {name: research-budget}
  spec:
    namespaceSelector: &research
      matchLabels: {kubernetes.io/metadata.name: team-research}
    when: Admission
    updates:
      labels: {cost-center: research}
      annotations: {example.com/budget: research-2027}
    requireRoom: true
    retryAfterSeconds: 30

- apiVersion: berth.dev/v1alpha1
  kind: PlacementRule
  metadata: {name: research-in-europe}
  spec:
    namespaceSelector: *research
    updates:
      nodeSelector: {topology.kubernetes.io/region: eu-west}

# No node has this taint until you give it one.
- apiVersion: berth.dev/v1alpha1
  kind: PlacementRule
  metadata: {name: research-nodes}
  spec:
    namespaceSelector: *research
    reservedTaints: [{key: dedicated, value: research}]
    exemptDaemonSets: true

- apiVersion: kueue.x-k8s.io/v1beta2
  kind: AdmissionCheck
  metadata: {name: research-budget}
  spec:
    controllerName: berth.dev/placement
    parameters: {apiGroup: berth.dev, kind: PlacementRule, name: research-budget}

- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: general}
  spec:
    nodeLabels: {pool: general}

- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ResourceFlavor
  metadata: {name: l4-spot}
  spec:
    nodeLabels: {pool: l4-spot}
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      - {key: spot, operator: Equal, value: "true", effect: NoSchedule}

- apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  metadata: {name: shared}
  spec:
    namespaceSelector: {}
    admissionChecksStrategy:
      admissionChecks: [{name: research-budget}]
    resourceGroups:
      - coveredResources: [cpu, memory, nvidia.com/gpu]
        flavors:
          - name: general
            resources:
              - {name: cpu, nominalQuota: "24"}
              - {name: memory, nominalQuota: 96Gi}
              - {name: nvidia.com/gpu, nominalQuota: "0"}
          - name: l4-spot
            resources:
              - {name: cpu, nominalQuota: "48"}
              - {name: memory, nominalQuota: 192Gi}
              - {name: nvidia.com/gpu, nominalQuota: "6"}

- apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {name: research, namespace: team-research}
  spec: {clusterQueue: shared}
