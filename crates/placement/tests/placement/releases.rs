use berth_k8s::{Kind, Object};
use berth_model::forecast::Verdict;
use berth_placement::{forecast::forecast, snapshot::Snapshot};

use crate::fixtures::*;

/// The verdicts on one pod in two releases.
fn verdicts(objects: &[Object], spec: &str, releases: [&str; 2]) -> [Verdict; 2] {
    releases.map(|version| {
        let snapshot = Snapshot::from_iter(objects.iter().cloned().chain([release(version)]));
        forecast(&snapshot, &[set("job", 1, spec)]).verdict
    })
}

fn kubelet(name: &str, status: &str) -> Object {
    object(
        Kind::Node,
        &format!("{{metadata: {{name: {name}}}, status: {{allocatable: {{cpu: 4, pods: 9}}, {status}}}}}"),
    )
}

#[test]
fn the_release_is_what_berth_was_told_or_else_the_newest_kubelets() {
    let nodes = ["v1.35.2-gke.1", "v1.33.0", "odd"]
        .map(|version| kubelet(version, &format!("nodeInfo: {{kubeletVersion: {version}}}")));
    let unrelated = object(Kind::ClusterFacts, "{metadata: {name: cluster}, extendedResourceToleration: true}");
    let seen = Snapshot::from_iter(nodes);
    let all = [Snapshot::default(), seen.with([release("1.36"), unrelated]), seen];
    assert_eq!(all.map(|snapshot| snapshot.release().to_string()), ["1.34", "1.36", "1.35"]);
}

#[test]
fn a_pods_own_resources_and_a_sidecars_ports_count_from_1_34() {
    let large = format!("resources: {{requests: {{cpu: 5}}}}, {}", asking(""));
    assert_eq!(verdicts(&[node("a", "", "", "")], &large, ["1.33", "1.34"]), [Verdict::Fits, Verdict::Unschedulable]);

    let port = "ports: [{containerPort: 80, hostPort: 80}]";
    let sidecar = bound("old", "a", "", &format!("initContainers: [{{name: side, restartPolicy: Always, {port}}}]"));
    let wanting = format!("containers: [{{name: main, {port}}}]");
    assert_eq!(
        verdicts(&[node("a", "", "", ""), sidecar], &wanting, ["1.33", "1.34"]),
        [Verdict::Fits, Verdict::Waits]
    );
}

#[test]
fn a_node_declares_its_features_from_1_36() {
    let spec = "containers: [{name: main, restartPolicyRules: [{action: RestartAllContainers}]}]";
    assert_eq!(verdicts(&[kubelet("a", "")], spec, ["1.35", "1.36"]), [Verdict::Fits, Verdict::Unschedulable]);
    let able = kubelet("a", "declaredFeatures: [RestartAllContainersOnContainerExits]");
    assert_eq!(verdicts(&[able], spec, ["1.35", "1.36"]), [Verdict::Fits; 2]);
}

#[test]
fn a_driver_keeps_pods_off_nodes_without_it_from_1_37() {
    let mut objects = vec![
        node("a", "", "", ""),
        object(Kind::CSIDriver, "{metadata: {name: d.io}, spec: {preventPodSchedulingIfMissing: true}}"),
        object(
            Kind::StorageClass,
            "{metadata: {name: fast}, provisioner: d.io, volumeBindingMode: WaitForFirstConsumer}",
        ),
        object(
            Kind::PersistentVolumeClaim,
            "{metadata: {name: data, namespace: team}, spec: {storageClassName: fast}}",
        ),
    ];
    let spec = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
    assert_eq!(verdicts(&objects, spec, ["1.36", "1.37"]), [Verdict::Fits, Verdict::Unschedulable]);
    objects.push(object(Kind::CSINode, "{metadata: {name: a}, spec: {drivers: [{name: d.io}]}}"));
    assert_eq!(verdicts(&objects, spec, ["1.36", "1.37"]), [Verdict::Fits; 2]);
}

#[test]
fn a_pod_that_shrinks_holds_its_old_size_until_the_kubelet_has_acted() {
    let shrinking = "{metadata: {name: old, namespace: team}, spec: {nodeName: a, resources: {requests: {cpu: 1}}}, \
                     status: {resources: {requests: {cpu: 4}}}}";
    let objects = [node("a", "", "", ""), object(Kind::Pod, shrinking)];
    assert_eq!(verdicts(&objects, &asking("cpu: 1"), ["1.36", "1.37"]), [Verdict::Waits; 2]);
}

#[test]
fn from_1_36_a_pod_lands_where_it_improves_the_balance_most() {
    // They end up about as full and as balanced, and only `b` was out of balance before.
    let objects = [
        node("a", "", "", "cpu: 100, memory: 100Gi"),
        node("b", "", "", "cpu: 100, memory: 100Gi"),
        bound("even", "a", "", &asking("cpu: 30, memory: 30Gi")),
        bound("lopsided", "b", "", &asking("cpu: 10, memory: 54Gi")),
    ];
    let lands = |version| {
        let snapshot = Snapshot::from_iter(objects.iter().cloned().chain([release(version)]));
        judge(&snapshot, &[set("job", 1, &asking("cpu: 21, memory: 1Gi"))])[0].landing[0].node.to_string()
    };
    assert_eq!([lands("1.35"), lands("1.36")], ["a", "b"]);
}

#[test]
fn a_toleration_that_compares_is_read_where_it_is_stored_and_refused_where_it_is_new() {
    let comparing = "tolerations: [{key: sla, operator: Gt, value: '900'}]";
    let objects = [node("a", "", "", ""), bound("old", "a", "", comparing)];
    assert_eq!(verdicts(&objects, comparing, ["1.34", "1.37"]), [Verdict::Rejected; 2]);
}
