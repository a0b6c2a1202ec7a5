//! One case for each way in which a filter refuses a node, with the words that it uses.

use berth_k8s::{Kind, Object};
use berth_placement::snapshot::Snapshot;

use crate::fixtures::*;

const ZONE: &str = "topology.kubernetes.io/zone";

/// The nodes `a1` and `a2` are in zone `a`, `b1` is in zone `b`, and `x` is in none.
#[track_caller]
fn check(objects: impl IntoIterator<Item = Object>, spec: &str, expected: &[&str]) {
    let zoned = [("a1", "a", 1), ("a2", "a", 2), ("b1", "b", 3)];
    let nodes = zoned.map(|(name, zone, age)| node(name, &format!("{ZONE}: {zone}, gen: '{age}'"), "", ""));
    let snapshot: Snapshot = nodes.into_iter().chain([node("x", "", "", "")]).chain(objects).collect();
    assert_eq!(reasons(&judge(&snapshot, &[set("web", 1, spec)])[0]), expected);
}

fn node_affinity(terms: &str) -> String {
    format!("affinity: {{nodeAffinity: {{{REQUIRED}: {{nodeSelectorTerms: [{terms}]}}}}}}")
}

fn claim(name: &str, spec: &str) -> Object {
    let metadata =
        format!("{{name: {name}, namespace: team, annotations: {{pv.kubernetes.io/bind-completed: 'yes'}}}}");
    object(Kind::PersistentVolumeClaim, &format!("{{metadata: {metadata}, spec: {{{spec}}}}}"))
}

fn volume(name: &str, labels: &str, spec: &str) -> Object {
    let text =
        format!("{{metadata: {{name: {name}, labels: {{{labels}}}}}, spec: {{{spec}}}, status: {{phase: Available}}}}");
    object(Kind::PersistentVolume, &text)
}

fn only_in(zone: &str) -> String {
    format!(
        "nodeAffinity: {{required: {{nodeSelectorTerms: [{{matchExpressions: [{{key: {ZONE}, operator: In, values: [{zone}]}}]}}]}}}}"
    )
}

fn mounting(claims: &[&str]) -> String {
    let volumes = claims.iter().map(|name| format!("{{name: {name}, persistentVolumeClaim: {{claimName: {name}}}}}"));
    format!("volumes: [{}]", volumes.collect::<Vec<_>>().join(", "))
}

#[test]
fn a_pod_that_names_its_node_is_not_stopped_by_a_cordon() {
    check([node("x", "", "unschedulable: true", "")], "nodeName: x", &["a1 a2 b1: is not x"]);
}

#[test]
fn each_requirement_of_a_lone_term_is_a_reason_and_several_terms_are_one() {
    let lone = "{matchExpressions: [{key: gen, operator: Gt, values: ['1']}], matchFields: [{key: metadata.name, operator: NotIn, values: [b1]}]}";
    check([], &node_affinity(lone), &["a1 x: does not match gen>1", "b1: does not match metadata.name!=b1"]);
    let either = "{matchExpressions: [{key: gen, operator: Lt, values: ['2']}]}, {matchExpressions: [{key: gen, operator: DoesNotExist}]}, {}";
    check([], &node_affinity(either), &["a2 b1: does not match gen<2 or !gen or an empty term"]);
}

#[test]
fn a_port_collides_only_with_the_same_protocol_and_an_overlapping_address() {
    let holding =
        |port: &str| format!("containers: [{{name: main, ports: [{{containerPort: 80, hostPort: 80, {port}}}]}}]");
    let pods = [("a1", "hostIP: 10.0.0.1"), ("a2", "hostIP: 10.0.0.2"), ("b1", "protocol: UDP"), ("x", "")];
    let pods = pods.map(|(node, port)| bound(node, node, "", &holding(port)));
    check(pods, &holding("hostIP: 10.0.0.1"), &["a1 x: has the port 80/TCP in use"]);
}

#[test]
fn a_resize_holds_the_larger_size_unless_it_was_refused() {
    let resizing = |node: &str, conditions: &str| {
        let status = format!(
            "{{conditions: [{conditions}], containerStatuses: [{{name: main, resources: {{requests: {{cpu: 1}}}}}}]}}"
        );
        object(
            Kind::Pod,
            &format!(
                "{{metadata: {{name: {node}}}, spec: {{nodeName: {node}, {}}}, status: {status}}}",
                asking("cpu: 3")
            ),
        )
    };
    check(
        [resizing("a1", ""), resizing("a2", "{type: PodResizePending, reason: Infeasible}")],
        &asking("cpu: 2"),
        &["a1: needs 2 CPU"],
    );
}

#[test]
fn a_disk_is_shared_only_to_read_and_an_exclusive_claim_never() {
    let disk = |read_only| format!("volumes: [{{name: v, gcePersistentDisk: {{pdName: d, readOnly: {read_only}}}}}]");
    check(
        [bound("reader", "a1", "", &disk(true)), bound("writer", "a2", "", &disk(false))],
        &disk(true),
        &["a2: has the disk d in use"],
    );
    let exclusive = [
        claim("data", "volumeName: v, accessModes: [ReadWriteOncePod]"),
        volume("v", "", ""),
        bound("old", "x", "", &mounting(&["data"])),
    ];
    check(
        exclusive,
        &mounting(&["data"]),
        &["a1 a2 b1 x: cannot have the ReadWriteOncePod claim data, which is in use"],
    );
}

#[test]
fn a_volume_that_a_node_already_has_does_not_count_against_its_limit() {
    let limits = ["a1", "a2"].map(|node| {
        object(
            Kind::CSINode,
            &format!("{{metadata: {{name: {node}}}, spec: {{drivers: [{{name: csi, allocatable: {{count: 1}}}}]}}}}"),
        )
    });
    let mounted = [("data", "a1"), ("logs", "a2")].into_iter().flat_map(|(name, node)| {
        let source = format!("csi: {{driver: csi, volumeHandle: {name}}}");
        [
            claim(name, &format!("volumeName: {name}")),
            volume(name, "", &source),
            bound(name, node, "", &mounting(&[name])),
        ]
    });
    check(limits.into_iter().chain(mounted), &mounting(&["data"]), &["a2: can attach no more volumes of csi"]);
}

#[test]
fn a_claim_must_exist_and_its_volume_must_be_within_reach() {
    check([], &mounting(&["data"]), &["a1 a2 b1 x: needs the claim data, which does not exist"]);
    check(
        [claim("data", "")],
        &mounting(&["data"]),
        &["a1 a2 b1 x: can get no volume for the claim data, as there is no default storage class"],
    );
    let provisioned =
        [claim("data", "storageClassName: s"), object(Kind::StorageClass, "{metadata: {name: s}, provisioner: csi}")];
    check(provisioned, &mounting(&["data"]), &["a1 a2 b1 x: needs the claim data, which is not bound yet"]);
    let bound_to = |labels: &str, spec: &str| [claim("data", "volumeName: v"), volume("v", labels, spec)];
    check(bound_to("", &only_in("a")), &mounting(&["data"]), &["b1 x: cannot reach the volume of the claim data"]);
    check(
        bound_to(&format!("{ZONE}: a__c"), ""),
        &mounting(&["data"]),
        &["b1: is not in a or c, as the claim data is"],
    );
}

#[test]
fn claims_that_wait_for_the_pod_need_a_volume_each() {
    let class = object(
        Kind::StorageClass,
        "{metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}",
    );
    let volumes = [("v1", "a"), ("v2", "a"), ("v3", "b")]
        .map(|(name, zone)| volume(name, "", &format!("storageClassName: local, {}", only_in(zone))));
    let claims = ["one", "two"].map(|name| claim(name, "storageClassName: local"));
    check(
        volumes.into_iter().chain(claims).chain([class]),
        &mounting(&["one", "two"]),
        &[
            "x: has no free volume for the claim one, and the class local makes none",
            "b1 x: has no free volume for the claim two, and the class local makes none",
        ],
    );
}

#[test]
fn a_spread_needs_the_label_and_keeps_to_its_skew() {
    check(
        [bound("old", "a1", "labels: {app: web}", "")],
        &spread(ZONE, "web"),
        &[
            "x: has no topology.kubernetes.io/zone to spread over",
            "a1 a2: would skew the spread over topology.kubernetes.io/zone by more than 1",
        ],
    );
}

#[test]
fn affinity_binds_both_ways() {
    let db = || bound("db", "a1", "labels: {app: db}", "");
    check([db()], &near("podAffinity", "gen", "db"), &["a2 b1 x: shares no gen with pods of app=db"]);
    check([db()], &near("podAntiAffinity", "gen", "db"), &["a1: shares its gen with pods of app=db"]);
    check(
        [bound("shy", "b1", "", &near("podAntiAffinity", "gen", "web"))],
        "",
        &["b1: shares its gen with a pod that keeps this one away"],
    );
    check([], &near("podAffinity", "gen", "web"), &["x: shares no gen with pods of app=web"]);
}
