apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: declaredpools.berth.dev
spec:
  group: berth.dev
  scope: Cluster
  names: {kind: DeclaredPool, plural: declaredpools, singular: declaredpool}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Max nodes, type: integer, jsonPath: .spec.maxNodes}
        - {name: CPU, type: string, jsonPath: .spec.allocatable.cpu}
        - {name: Memory, type: string, jsonPath: .spec.allocatable.memory}
        - {name: GPUs, type: string, jsonPath: '.spec.allocatable.nvidia\.com/gpu'}
        - {name: Labels, type: string, jsonPath: .spec.labels, priority: 1}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Describes the nodes that an autoscaler would add. It changes forecasts, and adds no node itself.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [labels, allocatable, maxNodes]
              properties:
                labels:
                  description: The labels of every node of the pool.
                  type: object
                  minProperties: 1
                  maxProperties: 256
                  additionalProperties: &value
                    type: string
                    maxLength: 63
                    pattern: '^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'
                  x-kubernetes-validations:
                    - &keys
                      rule: "self.all(key, key.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]{0,62}$'))"
                      message: each key must be like name or example.com/name
                    - rule: "!('kubernetes.io/hostname' in self)"
                      message: kubernetes.io/hostname belongs to one node, not to a pool
                taints:
                  description: The taints that its nodes keep once they are ready.
                  type: array
                  maxItems: 64
                  items:
                    type: object
                    required: [key, effect]
                    properties:
                      key:
                        type: string
                        maxLength: 317
                        pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
                      value: *value
                      effect: {type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
                allocatable:
                  description: What one node offers, before its DaemonSets.
                  type: object
                  minProperties: 1
                  maxProperties: 64
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                    anyOf: [{type: integer}, {type: string}]
                    minimum: 0
                    maxLength: 32
                    pattern: '^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$'
                  x-kubernetes-validations: [*keys]
                maxNodes:
                  description: The most nodes that the pool may have, with those that it has now.
                  type: integer
                  format: int32
                  minimum: 0
                  maximum: 100000
                zones:
                  description: Where a new node may be, for a pool that spans zones.
                  type: array
                  maxItems: 64
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'}
                nodeGroups:
                  description: Its names in the Cluster Autoscaler's status. Absent means the pool's own name.
                  type: array
                  maxItems: 64
                  x-kubernetes-list-type: set
                  items: {type: string, minLength: 1, maxLength: 1024}
