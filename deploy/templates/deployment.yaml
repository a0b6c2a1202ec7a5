{{- $postgres := include "berth.postgres" . }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- if .Values.metrics.annotations }}
  {{- $_ := merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "9090" "prometheus.io/path" "/metrics") }}
{{- end }}
{{- /* It is read at the start, and as an annotation a change to it restarts the pods. */}}
{{- with .Values.schedulerConfig }}
  {{- $_ := set $annotations "berth.dev/scheduler-config" (toJson .) }}
{{- end }}
{{- $clusters := list }}
{{- range $place, $cluster := .Values.clusters }}
{{- $clusters = append $clusters (set (omit $cluster "secretName") "kubeconfig" (printf "/run/berth/cluster-%d/kubeconfig" $place)) }}
{{- $_ := set $annotations "berth.dev/clusters" (dict "clusters" $clusters | toJson) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "berth.metadata" (list . "berth") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if $postgres }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  {{- else }}
  # The volume takes one pod at a time, and without a Lease two pods would both run the controllers.
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "berth.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "berth.labels" . | nindent 8 }}
      annotations: {{ toJson $annotations }}
    spec:
      serviceAccountName: berth
      # They would be variables that start with BERTH_.
      enableServiceLinks: false
      securityContext: {{ toJson .Values.podSecurityContext }}
      {{- range $key, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- if $postgres }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "berth.selector" . | nindent 14 }}
      {{- end }}
      containers:
        - name: berth
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve]
          env: {{- include "berth.environment" . | trim | nindent 12 }}
          ports:
            - {name: http, containerPort: 8888}
            - {name: metrics, containerPort: 9090}
            {{- if .Values.webhook.enabled }}
            - {name: webhook, containerPort: 8443}
            {{- end }}
          # Nothing is served until the database has been migrated.
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          {{- /* A pod that is not ready gets no reviews, so a full disk would switch the webhook off. */}}
          readinessProbe: {httpGet: {path: "/readyz{{ if .Values.webhook.enabled }}?exclude=database{{ end }}", port: http}, periodSeconds: 5, timeoutSeconds: 5}
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            {{- if not $postgres }}
            - {name: data, mountPath: /var/lib/berth}
            {{- end }}
            {{- if .Values.webhook.enabled }}
            - {name: webhook, mountPath: /run/berth/webhook, readOnly: true}
            {{- if .Values.webhook.clientCa }}
            - {name: webhook-clients, mountPath: /run/berth/clients, readOnly: true}
            {{- end }}
            {{- end }}
            {{- if .Values.schedulerConfig }}
            - {name: scheduler, mountPath: /run/berth/scheduler, readOnly: true}
            {{- end }}
            {{- if .Values.clusters }}
            - {name: clusters, mountPath: /run/berth/clusters, readOnly: true}
            {{- end }}
            {{- range $place, $_ := .Values.clusters }}
            - {name: cluster-{{ $place }}, mountPath: /run/berth/cluster-{{ $place }}, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- if not $postgres }}
        - {name: data, persistentVolumeClaim: {claimName: {{ .Values.database.sqlite.existingClaim | default "berth" | quote }}}}
        {{- end }}
        {{- if .Values.webhook.enabled }}
        - {name: webhook, secret: {secretName: {{ include "berth.webhookSecret" . | quote }}}}
        {{- if .Values.webhook.clientCa }}
        - {name: webhook-clients, configMap: {name: berth-webhook-clients}}
        {{- end }}
        {{- end }}
        {{- if .Values.schedulerConfig }}
        - name: scheduler
          downwardAPI:
            items: [{path: config.json, fieldRef: {fieldPath: "metadata.annotations['berth.dev/scheduler-config']"}}]
        {{- end }}
        {{- if .Values.clusters }}
        - name: clusters
          downwardAPI:
            items: [{path: list.json, fieldRef: {fieldPath: "metadata.annotations['berth.dev/clusters']"}}]
        {{- end }}
        {{- range $place, $cluster := .Values.clusters }}
        - {name: cluster-{{ $place }}, secret: {secretName: {{ quote $cluster.secretName }}}}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
