kind: RayJob
metadata: {name: a}
spec:
  rayClusterSpec:
    enableInTreeAutoscaling: true
    headGroupSpec:
      template: &pod
        spec: {containers: [{name: ray, image: ray, resources: {requests: {cpu: 1}}}, {name: logs}]}
    workerGroupSpecs:
    - {groupName: w, replicas: 2, minReplicas: 1, maxReplicas: 9, numOfHosts: 2, template: *pod}
