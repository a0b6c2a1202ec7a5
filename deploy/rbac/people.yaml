# Roles for people. Bind berth-admin with a ClusterRoleBinding, and the others with a RoleBinding in a team's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-viewer}
rules:
  - {apiGroups: [""], resources: [configmaps, namespaces], verbs: [get, list]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  # Generated from the kinds of workloads:
  - apiGroups: [""]
    resources: [pods, replicationcontrollers]
    verbs: [get, list]
  - apiGroups: ["apps"]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [get, list]
  - apiGroups: ["batch"]
    resources: [jobs, cronjobs]
    verbs: [get, list]
  - apiGroups: ["batch.volcano.sh"]
    resources: [jobs]
    verbs: [get, list]
  - apiGroups: ["jobset.x-k8s.io"]
    resources: [jobsets]
    verbs: [get, list]
  - apiGroups: ["kubeflow.org"]
    resources: [jaxjobs, pytorchjobs, tfjobs, xgboostjobs, paddlejobs, mpijobs, notebooks]
    verbs: [get, list]
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    resources: [leaderworkersets]
    verbs: [get, list]
  - apiGroups: ["ray.io"]
    resources: [rayclusters, rayjobs, rayservices]
    verbs: [get, list]
  - apiGroups: ["serving.kserve.io"]
    resources: [inferenceservices]
    verbs: [get, list]
  - apiGroups: ["sparkoperator.k8s.io"]
    resources: [sparkapplications]
    verbs: [get, list]
  - apiGroups: ["trainer.kubeflow.org"]
    resources: [trainjobs]
    verbs: [get, list]
  - apiGroups: ["workspace.devfile.io"]
    resources: [devworkspaces]
    verbs: [get, list]
  # End of what is generated.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-user}
rules:
  - {apiGroups: [""], resources: [configmaps, namespaces], verbs: [get, list]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  # Generated from the kinds of workloads:
  - apiGroups: [""]
    resources: [pods, replicationcontrollers]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["apps"]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["batch"]
    resources: [jobs, cronjobs]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["batch.volcano.sh"]
    resources: [jobs]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["jobset.x-k8s.io"]
    resources: [jobsets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["kubeflow.org"]
    resources: [jaxjobs, pytorchjobs, tfjobs, xgboostjobs, paddlejobs, mpijobs, notebooks]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    resources: [leaderworkersets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["ray.io"]
    resources: [rayclusters, rayjobs, rayservices]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["serving.kserve.io"]
    resources: [inferenceservices]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["sparkoperator.k8s.io"]
    resources: [sparkapplications]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["trainer.kubeflow.org"]
    resources: [trainjobs]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["workspace.devfile.io"]
    resources: [devworkspaces]
    verbs: [get, list, create, update, patch, delete]
  # End of what is generated.
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  # A submission leaves the replicas that one of these sets.
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  # For launching by intent, opening and stopping. The last rule puts these under the policy in guards.yaml.
  - {apiGroups: [""], resources: [services], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create]}
  - {apiGroups: [""], resources: [secrets], verbs: [create, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, create]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [patch]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaimtemplates], verbs: [get, create, delete]}
  - {apiGroups: [berth.dev], resources: [guards], verbs: [obey]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-admin}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, patch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, update, patch, delete]}
  - apiGroups: [berth.dev]
    resources: [placementrules, declaredpools, workloadkinds, pricelists]
    verbs: [get, list, create, update, patch, delete]
  - {apiGroups: [resource.k8s.io], resources: [resourceclaimtemplates], verbs: [get, list, create, delete]}
  # Generated from the kinds of workloads:
  - apiGroups: [""]
    resources: [pods, replicationcontrollers]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["apps"]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["batch"]
    resources: [jobs, cronjobs]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["batch.volcano.sh"]
    resources: [jobs]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["jobset.x-k8s.io"]
    resources: [jobsets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["kubeflow.org"]
    resources: [jaxjobs, pytorchjobs, tfjobs, xgboostjobs, paddlejobs, mpijobs, notebooks]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    resources: [leaderworkersets]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["ray.io"]
    resources: [rayclusters, rayjobs, rayservices]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["serving.kserve.io"]
    resources: [inferenceservices]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["sparkoperator.k8s.io"]
    resources: [sparkapplications]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["submariner.io"]
    resources: [submariners]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["trainer.kubeflow.org"]
    resources: [trainjobs]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: ["workspace.devfile.io"]
    resources: [devworkspaces]
    verbs: [get, list, create, update, patch, delete]
  # End of what is generated.
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list]}
  - {apiGroups: [""], resources: [services], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create]}
  - {apiGroups: [""], resources: [secrets], verbs: [create, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, create]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [patch]}
  - {apiGroups: [berth.dev], resources: [guards], verbs: [obey]}
  - {apiGroups: [""], resources: [services], verbs: [expose]}
---
# Bind it beside berth-user to let people give their Services an address outside the cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-exposer}
rules:
  - {apiGroups: [""], resources: [services], verbs: [expose]}
