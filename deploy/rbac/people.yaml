# Roles for people. Bind the first two with a RoleBinding in a team's namespace, and the last with a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-viewer}
rules:
  - {apiGroups: [""], resources: [configmaps, pods, namespaces], verbs: [get, list]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  - apiGroups: [apps, batch, ray.io, jobset.x-k8s.io, workspace.devfile.io]
    resources:
      [deployments, replicasets, statefulsets, daemonsets, jobs, cronjobs, rayclusters, rayjobs, rayservices, jobsets, devworkspaces]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-user}
rules:
  - {apiGroups: [""], resources: [configmaps, namespaces], verbs: [get, list]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  - apiGroups: ["", apps, batch, ray.io, jobset.x-k8s.io, workspace.devfile.io]
    resources:
      [pods, deployments, replicasets, statefulsets, daemonsets, jobs, cronjobs, rayclusters, rayjobs, rayservices, jobsets, devworkspaces]
    verbs: [get, list, create, update, patch, delete]
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  # A submission leaves the replicas that one of these sets.
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  # For job submissions to Ray.
  - {apiGroups: [""], resources: [services], verbs: [get]}
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-admin}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, patch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  - apiGroups: ["", apps, batch, ray.io, jobset.x-k8s.io, workspace.devfile.io, submariner.io, berth.dev]
    resources:
      [configmaps, pods, deployments, replicasets, statefulsets, daemonsets, jobs, cronjobs, rayclusters, rayjobs, rayservices,
       jobsets, devworkspaces, submariners, placementrules, declaredpools]
    verbs: [get, list, create, update, patch, delete]
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  - {apiGroups: [""], resources: [services], verbs: [get]}
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create]}
