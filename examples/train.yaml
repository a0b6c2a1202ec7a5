# It names no resources, node selector or toleration: a template gives those.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: python:3.13
          command: [python, -c, print("training")]
