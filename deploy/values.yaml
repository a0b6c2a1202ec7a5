# docs/install.md has examples, and docs/commands.md the flags that these set. An empty value leaves Berth's own default.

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
# Each notebook, dashboard or endpoint that is opened gets a host under this, as apps.example.net.
openDomain: ""

ingress:
  enabled: false
  className: ""
  annotations: {}
  # Without it, the ingress controller serves its default certificate.
  tlsSecretName: ""
  # Likewise, for *.openDomain.
  openTlsSecretName: ""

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
    # ask, consent or never.
    offlineAccess: ""
    # Set it where the API server accepts the provider's ID tokens. Berth then gets no right to impersonate.
    # passToken: true
  proxy:
    # The header with a token that the API server accepts, in place of the next three. Berth then impersonates no one.
    tokenHeader: ""
    userHeader: ""
    userPrefix: ""
    groupsHeader: ""
    peers: []
    secret: {name: "", key: proxy-secret}
  # Without people's own tokens, oidc and proxy need the names that Berth may impersonate, or constrained.
  impersonate:
    users: []
    groups: []
    # From Kubernetes 1.36. Any name, unless some are listed, but only for what the roles in rbac/people.yaml allow.
    constrained: false
    # More that it may then do as a person, as RBAC rules with plain verbs.
    extraRules: []

database:
  # A Secret with a postgres:// URL. Without it, Berth keeps SQLite on a volume.
  postgres:
    urlSecret: {name: "", key: url}
  sqlite:
    size: 1Gi
    storageClassName: ""
    existingClaim: ""

# The kinds that you have declared with a WorkloadKind, as simulations.example.com. The roles and the webhook cover them.
declaredKinds: []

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
  # The authority of the API server's client certificate in PEM, if it shows one to webhooks.
  clientCa: ""

metrics:
  # The prometheus.io annotations, on the pods.
  annotations: true
  # For the Prometheus Operator.
  serviceMonitor:
    enabled: false
    labels: {}

# One with NVIDIA's DCGM metrics, which tells which GPUs are idle. A URL with a password belongs in extraEnv.
prometheus:
  url: ""
  idleAfter: ""

notifications:
  # A Secret with the address of a webhook that takes Slack's messages.
  urlSecret: {name: "", key: url}

# What the cluster that Berth runs in is called. By default it is `default`.
clusterName: ""
# Further clusters, each with a Secret that has the key `kubeconfig`. See docs/clusters.md.
clusters: []
#  - {name: east, secretName: berth-east, passToken: true}

catalogNamespace: ""
historyRetention: ""
serviceAddress: ""
rayDashboard: ""
logFormat: json
# The KubeSchedulerConfiguration that kube-scheduler runs with, if it is not the default.
schedulerConfig: {}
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
