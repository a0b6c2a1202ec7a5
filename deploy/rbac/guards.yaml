# What RBAC cannot say about the roles for people. It holds for kubectl as for Berth.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: berth-guards}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [services], operations: [CREATE, UPDATE, DELETE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, DELETE]}
      - {apiGroups: [kueue.x-k8s.io], apiVersions: ["*"], resources: [workloads], operations: [UPDATE]}
      - {apiGroups: [resource.k8s.io], apiVersions: ["*"], resources: [resourceclaimtemplates], operations: [DELETE]}
  matchConditions:
    # No role of Berth's gives `update` on these kinds, so whoever has that has their rights from elsewhere.
    - name: only-by-a-role-of-berth
      expression: >-
        authorizer.group('berth.dev').resource('guards').namespace(request.namespace).check('obey').allowed()
        && !authorizer.requestResource.check('update').allowed()
  variables:
    - {name: resource, expression: request.resource.resource}
    - {name: versions, expression: "[dyn(object), dyn(oldObject)].filter(it, it != null)"}
  validations:
    - expression: >-
        variables.resource != 'services' || authorizer.requestResource.check('expose').allowed()
        || variables.versions.all(it, it.spec.type == 'ClusterIP' && !has(it.spec.externalIPs))
      message: A Service with an address outside the cluster takes the role berth-exposer.
    - expression: >-
        variables.resource != 'secrets' || object == null || dyn(object).type != 'kubernetes.io/service-account-token'
      message: Berth's roles make no lasting token for a service account.
    - expression: >-
        !(variables.resource in ['secrets', 'resourceclaimtemplates']) || oldObject == null
        || (has(oldObject.metadata.labels) && 'berth.dev/companion-of' in oldObject.metadata.labels)
        || (variables.resource != 'secrets' && authorizer.requestResource.check('list').allowed())
      message: Berth's roles delete only what was made for a workload.
    - expression: >-
        variables.resource != 'workloads' || (
          variables.versions.all(it, it.spec.all(field, field == 'active'
            || variables.versions.all(other, field in other.spec && other.spec[field] == it.spec[field])))
          && ['labels', 'annotations', 'finalizers', 'ownerReferences'].all(field,
            variables.versions[0].metadata[?field] == variables.versions[1].metadata[?field]))
      message: Berth's roles change nothing in Kueue's Workload but whether it is active.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: berth-guards}
spec: {policyName: berth-guards, validationActions: [Deny]}
