kind: Submariner
metadata: {name: submariner}
spec: {nodeSelector: {zone: a}, tolerations: [{operator: Exists}], globalCIDR: 242.0.0.0/16, serviceDiscoveryEnabled: true}
