use berth_k8s::{Kind, Object};
use berth_placement::snapshot::Snapshot;
use berth_workloads::kueue::check;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::fixtures::yaml;

/// A node with 4 CPUs, and for each rule a check of its name.
fn cluster(rules: &[(&str, &str)]) -> Snapshot {
    let checks = rules.iter().flat_map(|(name, spec)| {
        let parameters = json!({ "apiGroup": "berth.dev", "kind": "PlacementRule", "name": name });
        let check = json!({ "controllerName": "berth.dev/placement", "parameters": parameters });
        [(Kind::PlacementRule, yaml(spec)), (Kind::AdmissionCheck, check)]
            .map(|(kind, spec)| kind.read(json!({ "metadata": { "name": name }, "spec": spec })).unwrap())
    });
    let node = Kind::Node.read(yaml("{metadata: {name: one}, status: {allocatable: {cpu: 4, pods: 9}}}"));
    let namespace = Kind::Namespace.read(yaml("metadata: {name: team}"));
    checks.chain([node.unwrap(), namespace.unwrap()]).collect()
}

/// Of a RayJob with a head and two workers, one CPU each.
fn workload(name: &str, checks: &str) -> Value {
    let set = |name: &str, count: u32| {
        let template = yaml("spec: {containers: [{name: ray, resources: {requests: {cpu: 1}}}]}");
        json!({ "name": name, "count": count, "template": template })
    };
    json!({
        "metadata": { "name": name, "namespace": "team", "ownerReferences": [{ "kind": "RayJob", "name": name }] },
        "spec": { "podSets": [set("head", 1), set("small", 2)] },
        "status": { "conditions": [{ "type": "QuotaReserved", "status": "True" }], "admissionChecks": yaml(checks) },
    })
}

fn entries(workload: &Value, others: &[Value], snapshot: &Snapshot) -> Value {
    check::answer(workload, || others.to_vec(), snapshot, Timestamp::UNIX_EPOCH)["admissionChecks"].take()
}

#[test]
fn a_rule_updates_only_its_own_pod_sets_and_namespaces() {
    let snapshot = cluster(&[
        ("workers", "{podSets: [Small], updates: {labels: {a: b}}}"),
        ("elsewhere", "{namespaceSelector: {matchLabels: {far: away}}, updates: {labels: {a: c}}}"),
    ]);
    let asked =
        workload("train", "[{name: workers, state: Pending, retryCount: 2}, {name: elsewhere, state: Pending}]");
    let entries = entries(&asked, &[], &snapshot);
    assert_eq!(entries[0]["podSetUpdates"], yaml("[{name: small, labels: {a: b}}]"));
    assert_eq!(entries[0]["retryCount"], 2);
    assert_eq!((&entries[1]["state"], &entries[1]["podSetUpdates"]), (&json!("Ready"), &Value::Null));
}

#[test]
fn two_of_berths_own_checks_are_merged_with_each_other() {
    let snapshot = cluster(&[("a", "updates: {labels: {tier: gold}}"), ("b", "updates: {labels: {tier: tin}}")]);
    let entries = entries(&workload("train", "[{name: a, state: Pending}, {name: b, state: Pending}]"), &[], &snapshot);
    assert_eq!([&entries[0]["state"], &entries[1]["state"]], ["Rejected"; 2]);
    let message = entries[0]["message"].as_str().unwrap();
    assert!(message.starts_with(r#"For head, the label tier is "gold" in rule a and "tin" in rule b."#), "{message}");
}

#[test]
fn only_another_checks_first_update_for_a_known_pod_set_counts() {
    let snapshot = cluster(&[("a", "updates: {labels: {tier: gold}}")]);
    let updates = "[{name: head}, {name: head, labels: {tier: tin}}, {name: unknown, labels: {tier: tin}}]";
    let checks = format!("[{{name: a, state: Pending}}, {{name: other, state: Ready, podSetUpdates: {updates}}}]");
    assert_eq!(entries(&workload("train", &checks), &[], &snapshot)[0]["state"], "Ready");
}

#[test]
fn tolerating_a_taint_that_is_reserved_for_others_is_rejected() {
    let reserving = "{namespaceSelector: {matchLabels: {far: away}}, reservedTaints: [{key: dedicated}]}";
    let mut asked = workload("train", "[{name: a, state: Pending}]");
    asked["spec"]["podSets"][1]["template"]["spec"]["tolerations"] = yaml("[{operator: Exists}]");
    let entry = entries(&asked, &[], &cluster(&[("a", "{}"), ("theirs", reserving)]))[0].take();
    assert!(entry["state"] == "Rejected" && entry["message"].as_str().unwrap().contains("rule theirs"), "{entry}");
}

#[test]
fn a_ray_jobs_bound_pods_are_known_by_the_cluster_that_is_named_after_it() {
    let pod = |cluster: &str| -> Object {
        let metadata = json!({
            "name": "head", "namespace": "team", "labels": { "kueue.x-k8s.io/podset": "head" },
            "ownerReferences": [{ "kind": "RayCluster", "name": cluster, "controller": true }],
        });
        let spec = yaml("{nodeName: one, containers: [{name: ray, resources: {requests: {cpu: 1}}}]}");
        Kind::Pod.read(json!({ "metadata": metadata, "spec": spec })).unwrap()
    };
    let passed = [workload("train", "[{name: fit, state: Ready}]")];
    let mut asked = workload("serve", "[{name: fit, state: Pending}]");
    asked["spec"]["podSets"][1]["count"] = 0.into();
    for (maker, state) in [("train-x7k2p", "Ready"), ("trainer-x7k2p", "Retry")] {
        let snapshot = cluster(&[("fit", "requireRoom: true")]).with([pod(maker)]);
        assert_eq!(entries(&asked, &passed, &snapshot)[0]["state"], state, "{maker}");
    }
}

#[test]
fn a_refusal_is_found_in_a_check_or_in_the_eviction_that_reset_it() {
    let evicted = |reason: &str, status: &str| {
        format!("conditions: [{{type: Evicted, status: '{status}', reason: {reason}, message: why}}]")
    };
    for (status, expected) in [
        (
            "admissionChecks: [{name: a, state: Rejected, message: why}]".to_owned(),
            Some("The check a rejected it: why"),
        ),
        (
            "admissionChecks: [{name: a, state: Retry, message: why}]".to_owned(),
            Some("The check a will try again: why"),
        ),
        ("admissionChecks: [{name: a, state: Pending}]".to_owned(), None),
        (
            "admissionChecks: [{name: a, state: Rejected}], conditions: [{type: Finished, status: 'True'}]".to_owned(),
            None,
        ),
        (evicted("DeactivatedDueToAdmissionCheck", "True"), Some("why")),
        (evicted("AdmissionCheck", "True"), Some("why")),
        (evicted("AdmissionCheck", "False"), None),
        (evicted("Preempted", "True"), None),
    ] {
        let workload = berth_k8s::read(yaml(&format!("status: {{{status}}}"))).unwrap();
        assert_eq!(berth_workloads::kueue::refusal(&workload).map(|it| it.reason).as_deref(), expected, "{status}");
    }
}
