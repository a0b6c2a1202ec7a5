# Every part of the chart that needs no other operator.
replicas: 2
publicUrl: https://berth.example
basePath: /tools/berth
frameAncestors: ["'self'", https://console.example]
ingress: {enabled: true, className: public, tlsSecretName: berth-tls, annotations: {example.com/owner: platform}}
auth:
  mode: proxy
  proxy:
    userHeader: X-Forwarded-User
    userPrefix: "accounts:"
    groupsHeader: X-Forwarded-Groups
    peers: [127.0.0.1, 10.0.0.0/8]
    secret: {name: berth-settings}
  impersonate: {users: [grace], groups: [admins, "CN=Readers,OU=Teams"]}
database:
  postgres:
    urlSecret: {name: berth-settings}
webhook: {enabled: true, failurePolicy: Fail, timeoutSeconds: 20}
catalogNamespace: berth
historyRetention: 90d
openDomain: apps.example.net
serviceAddress: http://{service}.{namespace}.svc:{port}
rayDashboard: http://{service}.{namespace}.svc:8265
logFormat: text
rateLimit: 0
extendedResourceToleration: false
tolerations: [{key: platform, operator: Exists}]
podAnnotations: {example.com/owner: platform}
extraEnv: [{name: BERTH_LOG, value: berth=warn}]
declaredKinds: [simulations.example.com]
