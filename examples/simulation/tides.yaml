apiVersion: example.com/v1
kind: Simulation
metadata: {name: tides}
spec:
  shards: 1
  shard:
    spec:
      containers:
        - {name: main, image: example.com/simulator:1}
