apiVersion: berth.dev/v1alpha1
kind: PriceList
metadata:
  name: kept
spec:
  currency: EUR
  prices:
  - gpu: 360
    model: A100
  - gpu: 1.5
    model: A100
    spot: true
  - gpu: 1.2
    pool: kept
  - cpu: 0.032
    memory: 0.004
