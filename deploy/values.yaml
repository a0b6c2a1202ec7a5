# docs/install.md explains these. An empty value leaves Berth's own default.

# No image is published: build the Dockerfile, and name the result here.
image:
  repository: berth
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# More than one needs PostgreSQL.
replicas: 1

# Where browsers reach Berth, without a path, as https://berth.example. The ingress and OIDC need it.
publicUrl: ""
basePath: ""
frameAncestors: []

ingress:
  enabled: false
  className: ""
  annotations: {}
  # Without it, the ingress controller serves its default certificate.
  tlsSecretName: ""

auth:
  # token, oidc or proxy.
  mode: token
  oidc:
    issuerUrl: ""
    clientId: ""
    clientSecret: {name: "", key: client-secret}
    scopes: []
    usernameClaim: ""
    usernamePrefix: ""
    groupsClaim: ""
    groupsPrefix: ""
  proxy:
    userHeader: ""
    userPrefix: ""
    groupsHeader: ""
    peers: []
    secret: {name: "", key: proxy-secret}
  # Whom Berth may impersonate, with oidc and proxy. An empty list means all.
  impersonate:
    users: []
    groups: []

database:
  # A Secret with a postgres:// URL. Without it, Berth keeps SQLite on a volume.
  postgres:
    urlSecret: {name: "", key: url}
  sqlite:
    size: 1Gi
    storageClassName: ""
    existingClaim: ""

webhook:
  enabled: false
  failurePolicy: Ignore
  timeoutSeconds: 3
  # With neither issuerRef nor secretName, the chart makes a certificate and keeps it across upgrades.
  certificate:
    # An issuer of cert-manager, as {name: internal, kind: ClusterIssuer}.
    issuerRef: {}
    # A TLS Secret for berth-webhook.NAMESPACE.svc, and its authority in PEM.
    secretName: ""
    caBundle: ""

metrics:
  # The prometheus.io annotations, on the pods.
  annotations: true
  # For the Prometheus Operator.
  serviceMonitor:
    enabled: false
    labels: {}

catalogNamespace: ""
historyRetention: ""
rayDashboard: ""
logFormat: json
# These two have no empty value, so they are unset.
# rateLimit: 100
# extendedResourceToleration: true

resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
podAnnotations: {}
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
