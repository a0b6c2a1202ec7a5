# Roles for people. Bind the first two with a RoleBinding in a team's namespace, and the last with a ClusterRoleBinding.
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
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, update, patch, delete]}
  - apiGroups: [berth.dev]
    resources: [placementrules, declaredpools, workloadkinds]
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
  - {apiGroups: [""], resources: [services], verbs: [get]}
  - {apiGroups: [""], resources: [services/proxy], verbs: [get, create]}
