kind: JobSet
metadata: {name: a}
spec:
  replicatedJobs:
  - {name: a, replicas: 2000, template: {spec: {parallelism: 400, template: {spec: {containers: [{name: a}]}}}}}
