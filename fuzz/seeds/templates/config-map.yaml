apiVersion: v1
kind: ConfigMap
metadata:
  name: small
  labels: {ray.io/config-type: compute-template}
data:
  cpu: "2"
  memory: "4"
  berth.description: |
    Two lines
    of text
