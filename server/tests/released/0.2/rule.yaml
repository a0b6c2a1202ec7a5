apiVersion: berth.dev/v1alpha1
kind: PlacementRule
metadata:
  name: kept
spec:
  exemptDaemonSets: true
  namespaceSelector:
    matchExpressions:
    - key: frozen
      operator: DoesNotExist
    matchLabels:
      billing: kept
  podSets:
  - main
  requireRoom: true
  reservedTaints:
  - effect: NoSchedule
    key: kept
    value: "yes"
  retryAfterSeconds: 90
  updates:
    annotations:
      example.com/owner: platform
    labels:
      cost-center: kept
    nodeSelector:
      kubernetes.io/os: linux
    tolerations:
    - key: kept
      operator: Exists
  when: Submit
status:
  conditions:
  - lastTransitionTime: "2027-01-02T04:27:38Z"
    message: It conflicts with no template, policy, flavor or other rule.
    observedGeneration: 2
    reason: Valid
    status: "True"
    type: Ready
  conflicts: 0
  namespaces: 1
  observedGeneration: 2
