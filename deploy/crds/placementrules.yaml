apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: placementrules.berth.dev
spec:
  group: berth.dev
  scope: Cluster
  names: {kind: PlacementRule, plural: placementrules, singular: placementrule}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: When, type: string, jsonPath: .spec.when}
        - {name: Namespaces, type: integer, jsonPath: .status.namespaces}
        - {name: Conflicts, type: integer, jsonPath: .status.conflicts}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Adds placement to the pods of the namespaces that it selects, without overwriting anything.
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                namespaceSelector:
                  description: Absent means every namespace.
                  type: object
                  properties:
                    matchLabels: &labels
                      type: object
                      maxProperties: 64
                      additionalProperties: &value
                        type: string
                        maxLength: 63
                        pattern: '^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$'
                      x-kubernetes-validations:
                        - &keys
                          rule: "self.all(key, key.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]{0,62}$'))"
                          message: each key must be like name or example.com/name
                    matchExpressions:
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [key, operator]
                        properties:
                          key: &key
                            type: string
                            maxLength: 317
                            pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'
                          operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                          values: {type: array, maxItems: 1024, items: *value}
                        x-kubernetes-validations:
                          - rule: "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)"
                            message: In and NotIn need values, and the other operators take none
                podSets:
                  description: Absent means every pod set.
                  type: array
                  maxItems: 128
                  items: {type: string, minLength: 1, maxLength: 63}
                when:
                  description: With Admission the updates are made only through a Kueue check.
                  type: string
                  enum: [Submit, Admission]
                  default: Submit
                updates:
                  type: object
                  properties:
                    labels: *labels
                    nodeSelector: *labels
                    annotations:
                      type: object
                      maxProperties: 64
                      additionalProperties: {type: string}
                      x-kubernetes-validations:
                        - *keys
                        - rule: "self.all(key, !key.startsWith('berth.dev/'))"
                          message: keys under berth.dev/ are Berth's own
                    tolerations:
                      type: array
                      maxItems: 8
                      items:
                        type: object
                        properties:
                          key: {type: string, maxLength: 317}
                          operator: {type: string, enum: ["", Equal, Exists]}
                          value: *value
                          effect: {type: string, enum: ["", NoSchedule, PreferNoSchedule, NoExecute]}
                          tolerationSeconds: {type: integer, format: int64}
                        x-kubernetes-validations:
                          - rule: "(has(self.key) && self.key != '') || (has(self.operator) && self.operator == 'Exists')"
                            message: a toleration without a key needs the operator Exists
                          - rule: "!has(self.operator) || self.operator != 'Exists' || !has(self.value) || self.value == ''"
                            message: with the operator Exists the value must be empty
                          - rule: "!has(self.tolerationSeconds) || (has(self.effect) && self.effect == 'NoExecute')"
                            message: tolerationSeconds needs the effect NoExecute
                reservedTaints:
                  description: Only the selected namespaces may tolerate these. Without a value or an effect, any is meant.
                  type: array
                  maxItems: 64
                  items:
                    type: object
                    required: [key]
                    properties:
                      key: *key
                      value: *value
                      effect: {type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
                exemptDaemonSets:
                  description: DaemonSets in any namespace may tolerate the reserved taints.
                  type: boolean
                requireRoom:
                  description: As a Kueue check, pass only workloads whose pods fit on today's nodes, or on those that a pool would add.
                  type: boolean
                retryAfterSeconds:
                  description: How long a workload without room waits before Kueue tries it again. The default is 60.
                  type: integer
                  minimum: 1
                  maximum: 86400
            status:
              type: object
              properties:
                observedGeneration: {type: integer, format: int64}
                namespaces: {type: integer, description: How many namespaces it selects.}
                conflicts: {type: integer, description: "How many conflicts it has with templates, policies, flavors and other rules."}
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string, enum: ["True", "False", Unknown]}
                      reason: {type: string}
                      message: {type: string}
                      observedGeneration: {type: integer, format: int64}
                      lastTransitionTime: {type: string, format: date-time}
