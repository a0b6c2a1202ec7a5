apiVersion: batch/v1
kind: Job
metadata: {name: a, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  parallelism: 2
  template:
    metadata: {annotations: {berth.dev/template: small}}
    spec:
      restartPolicy: Never
      containers:
      - name: main
        args:
        - |
          echo a
