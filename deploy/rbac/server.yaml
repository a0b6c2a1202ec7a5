# Berth's own account, where people sign in. docs/security.md gives the reasons.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-server}
rules:
  - apiGroups: [""]
    resources: [nodes, namespaces, configmaps, limitranges, resourcequotas, persistentvolumeclaims, persistentvolumes]
    verbs: [list, watch]
  - {apiGroups: [""], resources: [services], verbs: [list, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list, watch]}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses, csinodes, csidrivers, csistoragecapacities, volumeattachments]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, resourceslices, resourceclaims, resourceclaimtemplates, devicetaintrules]
    verbs: [list, watch]
  # Generated from the kinds of workloads:
  - apiGroups: [""]
    resources: [pods, replicationcontrollers]
    verbs: [list, watch]
  - apiGroups: ["apps"]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [list, watch]
  - apiGroups: ["batch"]
    resources: [jobs, cronjobs]
    verbs: [list, watch]
  - apiGroups: ["batch.volcano.sh"]
    resources: [jobs]
    verbs: [list, watch]
  - apiGroups: ["jobset.x-k8s.io"]
    resources: [jobsets]
    verbs: [list, watch]
  - apiGroups: ["kubeflow.org"]
    resources: [jaxjobs, pytorchjobs, tfjobs, xgboostjobs, paddlejobs, mpijobs, notebooks]
    verbs: [list, watch]
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    resources: [leaderworkersets]
    verbs: [list, watch]
  - apiGroups: ["ray.io"]
    resources: [rayclusters, rayjobs, rayservices]
    verbs: [list, watch]
  - apiGroups: ["serving.kserve.io"]
    resources: [inferenceservices]
    verbs: [list, watch]
  - apiGroups: ["sparkoperator.k8s.io"]
    resources: [sparkapplications]
    verbs: [list, watch]
  - apiGroups: ["trainer.kubeflow.org"]
    resources: [trainjobs]
    verbs: [list, watch]
  - apiGroups: ["workspace.devfile.io"]
    resources: [devworkspaces]
    verbs: [list, watch]
  # End of what is generated.
  - {apiGroups: [karpenter.sh], resources: [nodepools], verbs: [list, watch]}
  - {apiGroups: [berth.dev], resources: [placementrules, declaredpools, workloadkinds, pricelists], verbs: [list, watch]}
  - {apiGroups: [berth.dev], resources: [placementrules/status, workloadkinds/status], verbs: [update]}
  - apiGroups: [kueue.x-k8s.io]
    resources: [localqueues, clusterqueues, cohorts, resourceflavors, admissionchecks, workloads, workloadpriorityclasses, topologies]
    verbs: [list, watch]
  - {apiGroups: [kueue.x-k8s.io], resources: [admissionchecks/status, workloads/status], verbs: [update]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], resourceNames: [berth], verbs: [get]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [placementrules.berth.dev, declaredpools.berth.dev, workloadkinds.berth.dev, pricelists.berth.dev]
    verbs: [get]
  - {apiGroups: [trainer.kubeflow.org], resources: [clustertrainingruntimes, trainingruntimes], verbs: [list, watch]}
  - {apiGroups: [serving.kserve.io], resources: [clusterservingruntimes, servingruntimes], verbs: [list, watch]}
  # It tells which field of a TrainJob takes placement.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [trainjobs.trainer.kubeflow.org]
    verbs: [list, watch]
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [list, watch]}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
---
# Only for --leader-elect, in Berth's own namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: berth-leader}
rules:
  # RBAC cannot hold a creation to one name.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [berth], verbs: [get, update]}
