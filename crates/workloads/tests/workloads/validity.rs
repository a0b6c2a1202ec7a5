//! What the API server would refuse, where no dry run can ask it.

use crate::fixtures::*;

#[test]
fn a_common_mistake_is_rejected_at_its_field() {
    let valid = replicated("Deployment", &pods_of("i", 1, "hostname: h"));
    expect(std::slice::from_ref(&valid), &[], "fits", "");
    for (from, to, words) in [
        ("image: i, ", "", "containers[0].image is required"),
        ("name: x}", "name: X_1}", "metadata.name is not valid"),
        ("name: c,", "name: C,", "containers[0].name is not valid"),
        ("name: c,", "name: c, volumeMounts: [{name: v, mountPath: /v}],", "names no volume"),
        ("matchLabels: {app: x}", "matchLabels: {app: z}", "spec.selector does not match"),
        ("hostname: h", "restartPolicy: Never", "can only be Always"),
        ("apps/v1, kind: Deployment", "batch/v1, kind: Job", "must be Never or OnFailure"),
        (
            "selector:",
            "tolerations: [], selector:",
            "spec.tolerations is in the wrong place. It belongs in the pod template's spec",
        ),
        ("name: c,", "name: c, nodeSelector: {},", "It belongs in the pod template's spec"),
        ("selector:", "parallelism: 2, selector:", "spec.parallelism is not a field of this kind"),
        ("selector:", "resources: {}, selector:", "It belongs in a container"),
        ("hostname: h", "env: []", "It belongs in a container"),
        ("name: c,", "name: c, limits: {},", "It belongs in a container's resources"),
    ] {
        expect(&[valid.replace(from, to)], &[], "rejected", words);
    }
    expect(
        &[valid],
        &[quota("count/deployments.apps: 1", "count/deployments.apps: 1")],
        "rejected",
        "no count/deployments.apps left",
    );
}

#[test]
fn a_pod_is_held_to_its_namespaces_level_of_pod_security() {
    let strict = "runAsNonRoot: true, allowPrivilegeEscalation: false, seccompProfile: {type: RuntimeDefault}, capabilities: {drop: [ALL]}";
    for (level, pod, context, verdict, words) in [
        ("privileged", "hostPID: true", "", "fits", ""),
        ("baseline", "", "capabilities: {add: [CHOWN]}", "fits", ""),
        ("baseline", "hostPID: true", "capabilities: {add: [IPC_LOCK]}", "rejected", "hostPID and adding capabilities"),
        ("restricted", "", strict, "fits", ""),
        ("restricted", "", "runAsNonRoot: true", "rejected", "allowPrivilegeEscalation"),
        ("restricted", "volumes: [{name: v, nfs: {server: s, path: /}}]", strict, "rejected", "type of volume"),
    ] {
        let namespace = format!(
            "{{kind: Namespace, metadata: {{name: team, labels: {{pod-security.kubernetes.io/enforce: {level}}}}}}}"
        );
        let template = pods_of("i", 1, pod).replace("name: c,", &format!("name: c, securityContext: {{{context}}},"));
        expect(&[replicated("Deployment", &template)], &[namespace], verdict, words);
    }
}

#[test]
fn a_namespaces_node_selector_is_unknown_only_where_the_plugin_would_change_the_verdict() {
    let namespace = [
        "{kind: Namespace, metadata: {name: team, annotations: {scheduler.alpha.kubernetes.io/node-selector: pool=a}}}"
            .to_owned(),
    ];
    expect(&[replicated("Deployment", &pods_of("i", 8, ""))], &namespace, "fits", "");
    expect(&[replicated("DaemonSet", &pods_of("i", 1, ""))], &namespace, "unknown", "the verdict is unschedulable");
    expect(
        &[replicated("Deployment", &pods_of("i", 1, "nodeSelector: {pool: b}"))],
        &namespace,
        "unknown",
        "the verdict is rejected",
    );
}
