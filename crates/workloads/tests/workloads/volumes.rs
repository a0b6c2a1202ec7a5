//! Claims that exist, claims that come with the workload, and the volumes that they get.

use crate::fixtures::*;

const SIZE: &str = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";
const MOUNT: &str = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]";

fn class(provisioner: &str) -> String {
    let metadata = "{name: usual, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}";
    format!(
        "{{kind: StorageClass, metadata: {metadata}, provisioner: {provisioner}, volumeBindingMode: WaitForFirstConsumer}}"
    )
}

/// On the node of a pool.
fn volume(name: &str, pool: &str, spec: &str) -> String {
    let affinity = format!(
        "nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [{{key: pool, operator: In, values: [{pool}]}}]}}]}}}}"
    );
    let spec = format!(
        "storageClassName: usual, accessModes: [ReadWriteOnce], capacity: {{storage: 1Gi}}, {affinity}, {spec}"
    );
    format!("{{kind: PersistentVolume, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
}

/// A claim, and its volume on the nodes of these pools.
fn bound(name: &str, pools: &str) -> [String; 2] {
    let metadata = format!("name: {name}, namespace: team, annotations: {{pv.kubernetes.io/bind-completed: 'yes'}}");
    let claim =
        format!("{{kind: PersistentVolumeClaim, metadata: {{{metadata}}}, spec: {{volumeName: {name}, {SIZE}}}}}");
    [claim, volume(name, pools, &format!("csi: {{driver: disk}}, claimRef: {{name: {name}, namespace: team}}"))]
}

fn stateful_set(replicas: u32, pod: &str) -> [String; 1] {
    let claims = format!("volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{{SIZE}}}}}]");
    [replicated("StatefulSet", &format!("replicas: {replicas}, {claims}, {}", pods_of("new", 1, pod)))]
}

#[test]
fn each_pod_of_a_stateful_set_follows_the_claim_of_its_ordinal() {
    let objects = [&[class("disk")][..], &bound("data-x-1", "a")].concat();
    expect(&stateful_set(1, "nodeSelector: {pool: b}"), &objects, "fits", "");
    expect(&stateful_set(2, "nodeSelector: {pool: b}"), &objects, "unschedulable", "the claim data-x-1");
    let full = |used| [&objects[..], &[quota("requests.storage: 2Gi", used)]].concat();
    expect(&stateful_set(2, ""), &full("requests.storage: 1Gi"), "fits", "");
    expect(&stateful_set(2, ""), &full("requests.storage: 2Gi"), "waits", "requests.storage");
}

#[test]
fn a_new_claim_is_held_to_the_namespaces_limit_range() {
    let limits = "limits: [{type: PersistentVolumeClaim, max: {storage: 500Mi}}]";
    let range = format!("{{kind: LimitRange, metadata: {{name: r, namespace: team}}, spec: {{{limits}}}}}");
    expect(&stateful_set(1, ""), &[class("disk"), range], "rejected", "allows at most 500Mi");
}

#[test]
fn a_class_without_a_provisioner_has_only_the_volumes_that_exist() {
    let objects = [class("kubernetes.io/no-provisioner"), volume("one", "a", ""), volume("two", "a", "")];
    expect(&stateful_set(2, ""), &objects, "fits", "");
    expect(&stateful_set(3, ""), &objects, "unschedulable", "the class usual makes none");
}

#[test]
fn a_claim_of_the_same_file_gets_the_default_class_or_the_one_that_it_names() {
    let file = |class: &str| {
        let claim = format!("{{kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: {{{SIZE}, {class}}}}}");
        [claim, replicated("Deployment", &pods_of("i", 1, MOUNT))]
    };
    expect(&file(""), &[class("disk")], "fits", "");
    expect(&file("storageClassName: usaul"), &[class("disk")], "unschedulable", "class usaul does not exist");
}

#[test]
fn a_disk_that_another_node_holds_changes_the_verdict_and_not_the_feasible_nodes() {
    let held_by = |owner| [&bound("data", "a, b")[..], &[running("p", ("ReplicaSet", owner), "a", 4, MOUNT)]].concat();
    let file = [replicated("Deployment", &pods_of("new", 1, MOUNT))];
    expect(&file, &held_by("other-5d9c"), "waits", "A pod on a holds the ReadWriteOnce claim data");
    assert_eq!(explained(&file, &held_by("other-5d9c"))[0].pod_sets[0].feasible.len(), 2);
    expect(&file, &held_by("x-5d9c"), "unschedulable", "Roll out with");
}
