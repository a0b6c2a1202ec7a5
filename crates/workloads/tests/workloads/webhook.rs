use berth_k8s::Kind;
use berth_model::problem::Problem;
use berth_placement::snapshot::{Index, Snapshot};
use berth_workloads::{
    policy,
    render::{Treatment, render},
    webhook::{SenderRights, decide},
};
use k8s_openapi::ByteString;
use serde_json::{Value, json};

use crate::fixtures::kind_of;

use crate::fixtures::yaml;

const PERSON: &str = "user-a";
const CONTROLLER: &str = "system:serviceaccount:kube-system:some-controller";
const ACCOUNT: &str = "system:serviceaccount:team:default";
const POOL_A: &str = r#"{"pool":"a"}"#;
const POOL_B: &str = r#"{"pool":"b"}"#;
const CONFLICT: &str = r#"For main, the node selector pool is "b" in the manifest and "a" in namespace team."#;

/// Node `a` is in `eu`, and node `b` in `us`. The namespaces all have the same policy.
fn cluster(mode: &str, selector: &str) -> Snapshot {
    let annotations =
        json!({ policy::NODE_SELECTOR: selector, policy::TOLERATIONS: r#"[{"key":"spot","operator":"Exists"}]"# });
    let namespaces = ["team", "kube-system", "berth"].map(|name| {
        let metadata = json!({ "name": name, "labels": { "berth.dev/webhook": mode }, "annotations": annotations });
        Kind::Namespace.read(json!({ "metadata": metadata }))
    });
    let nodes = [("a", "eu"), ("b", "us")].map(|(name, region)| {
        Kind::Node.read(json!({ "metadata": { "name": name, "labels": { "pool": name, "region": region } } }))
    });
    let template = yaml("{metadata: {name: small, namespace: team}, data: {cpu: '2', memory: '4'}}");
    namespaces.into_iter().chain(nodes).chain([Kind::ConfigMap.read(template)]).map(Result::unwrap).collect()
}

fn enforcing(selector: &str) -> Snapshot {
    cluster("enforce", selector)
}

/// `spec` is what its pod has besides a container.
fn workload(kind: &str, spec: &str) -> Value {
    let spec = with(yaml(spec), "containers: [{name: main}]");
    let spec = if kind == "Pod" { spec } else { json!({ "template": { "spec": spec } }) };
    let api_version = &*kind_of(&json!({ "kind": kind })).resource().api_version;
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "web", "namespace": "team" }, "spec": spec })
}

fn with(mut object: Value, change: &str) -> Value {
    json_patch::merge(&mut object, &yaml(change));
    object
}

fn owned(object: Value, owner: &str) -> Value {
    with(object, &format!("metadata: {{ownerReferences: [{{kind: {owner}, name: up, controller: true}}]}}"))
}

#[derive(Debug, PartialEq)]
struct Outcome {
    /// What is stored, or the message of the denial.
    stored: Result<Value, String>,
    warnings: Vec<String>,
}

fn review(request: Value, snapshot: &Snapshot) -> Result<Outcome, Problem> {
    let (mut object, request) = (request["object"].clone(), serde_json::from_value(request).unwrap());
    let response = decide(&request, SenderRights::default(), "berth", snapshot)?.reply_to(&request)["response"].take();
    if let Some(ByteString(patch)) = serde_json::from_value(response["patch"].clone()).unwrap() {
        json_patch::patch(&mut object, &serde_json::from_slice::<json_patch::Patch>(&patch).unwrap()).unwrap();
    }
    let denial = || response["status"]["message"].as_str().unwrap().to_owned();
    let stored = if response["allowed"] == true { Ok(object) } else { Err(denial()) };
    Ok(Outcome { stored, warnings: serde_json::from_value(response["warnings"].clone()).unwrap() })
}

fn request(user: &str, old: &Value, object: &Value) -> Value {
    let namespace = &object["metadata"]["namespace"];
    json!({ "namespace": namespace, "userInfo": { "username": user }, "object": object, "oldObject": old })
}

fn update(user: &str, old: &Value, object: &Value, snapshot: &Snapshot) -> Outcome {
    review(request(user, old, object), snapshot).unwrap()
}

fn create(user: &str, object: &Value, snapshot: &Snapshot) -> Outcome {
    update(user, &Value::Null, object, snapshot)
}

fn placed(object: &Value, selector: &str) -> Value {
    create(PERSON, object, &enforcing(selector)).stored.unwrap()
}

fn stores(object: &Value) -> Outcome {
    Outcome { stored: Ok(object.clone()), warnings: Vec::new() }
}

#[track_caller]
fn assert_warns(outcome: Outcome, stored: &Value, words: &str) {
    assert_eq!(outcome.stored.as_ref(), Ok(stored));
    assert!(outcome.warnings.iter().any(|warning| warning.contains(words)), "{:?}", outcome.warnings);
}

#[test]
fn a_new_workload_gets_what_a_submission_gets_and_a_second_call_changes_nothing() {
    let snapshot = enforcing(POOL_A);
    for kind in ["Pod", "Job", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"] {
        let sent = workload(kind, "tolerations: [{key: own, operator: Exists}]");
        let submitted = render(kind_of(&sent), sent.clone(), "team", Treatment::Layered, &snapshot);
        let submitted = submitted.unwrap().object;
        assert_ne!(submitted, sent);
        assert_eq!(create(PERSON, &sent, &snapshot), stores(&submitted), "{kind}");
        assert_eq!(create(PERSON, &submitted, &snapshot), stores(&submitted), "{kind}");
        let conflicting = workload(kind, "nodeSelector: {pool: b}");
        assert_eq!(create(PERSON, &conflicting, &snapshot).stored, Err(CONFLICT.to_owned()), "{kind}");
    }
}

#[test]
fn a_missing_template_or_a_broken_record_is_no_way_past_the_policy() {
    for (annotation, words) in [("berth.dev/template", "has no template x"), ("berth.dev/applied", "remove the")] {
        let pod = with(workload("Pod", "{}"), &format!("metadata: {{annotations: {{{annotation}: x}}}}"));
        assert!(create(PERSON, &pod, &enforcing(POOL_A)).stored.unwrap_err().contains(words));
    }
}

#[test]
fn what_is_not_berths_to_place_passes_as_it_is() {
    let plain = |kind| workload(kind, "{}");
    let cases = [
        (PERSON, with(plain("Pod"), "metadata: {namespace: kube-system}")),
        (PERSON, with(plain("DaemonSet"), "metadata: {namespace: berth}")),
        (PERSON, with(plain("Pod"), "kind: PodTemplate")),
        (CONTROLLER, owned(plain("ReplicaSet"), "Deployment")),
        (CONTROLLER, owned(plain("Job"), "CronJob")),
        (CONTROLLER, owned(workload("Deployment", "nodeSelector: {pool: b}"), "Submariner")),
        (CONTROLLER, owned(plain("Pod"), "DaemonSet")),
        ("system:node:b", owned(workload("Pod", "nodeName: b"), "Node")),
    ];
    for (user, object) in cases {
        assert_eq!(create(user, &object, &enforcing(POOL_A)), stores(&object));
    }
    let leaving = with(plain("DaemonSet"), "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}");
    assert_eq!(update(PERSON, &leaving, &leaving, &enforcing(POOL_A)), stores(&leaving));
    assert_ne!(create(PERSON, &leaving, &enforcing(POOL_A)), stores(&leaving));
    assert_eq!(create(PERSON, &plain("Pod"), &cluster("off", POOL_A)), stores(&plain("Pod")));
}

#[test]
fn a_namespace_that_the_snapshot_lacks_is_left_to_the_failure_policy() {
    let pod = with(workload("Pod", "{}"), "metadata: {namespace: new}");
    assert_eq!(review(request(PERSON, &Value::Null, &pod), &enforcing(POOL_A)), Err(Problem::Loading));
}

#[test]
fn berths_name_lets_only_a_dry_run_pass() {
    let sent = request(PERSON, &Value::Null, &workload("Pod", "nodeSelector: {pool: b}"));
    for (dry_run, passes) in [(true, true), (false, false)] {
        let sent = with(sent.clone(), &format!("{{dryRun: {dry_run}, options: {{fieldManager: berth}}}}"));
        assert_eq!(review(sent, &enforcing(POOL_A)).unwrap().stored.is_ok(), passes);
    }
}

#[test]
fn warn_mode_says_what_would_happen_and_changes_nothing() {
    for (spec, words) in [("{}", r#"pool: "a", from namespace team"#), ("nodeSelector: {pool: b}", CONFLICT)] {
        let pod = workload("Pod", spec);
        assert_warns(create(PERSON, &pod, &cluster("warn", POOL_A)), &pod, words);
    }
}

#[test]
fn a_controllers_pod_gets_the_shared_layers_and_no_template_or_default() {
    let pod = with(owned(workload("Pod", "{}"), "ReplicaSet"), "metadata: {annotations: {berth.dev/template: small}}");
    let expected =
        "{containers: [{name: main}], nodeSelector: {pool: a}, tolerations: [{key: spot, operator: Exists}]}";
    let stored = create(CONTROLLER, &pod, &enforcing(POOL_A)).stored.unwrap();
    assert_eq!(stored["spec"], yaml(expected));
    assert_eq!(create(CONTROLLER, &stored, &enforcing(POOL_A)), stores(&stored));
}

#[test]
fn a_controllers_pod_that_does_not_go_with_the_policy_passes_with_a_warning() {
    let pod = owned(workload("Pod", "nodeSelector: {pool: b}"), "ReplicaSet");
    for (policy, words) in [(POOL_A, CONFLICT), (r#"{"region":"eu"}"#, "No node matches both"), ("{", "node-selector")]
    {
        assert_warns(create(CONTROLLER, &pod, &enforcing(policy)), &pod, words);
    }
    assert_eq!(create(PERSON, &pod, &enforcing(POOL_A)).stored, Err(CONFLICT.to_owned()));
}

#[test]
fn a_pod_of_an_unreviewed_or_claimed_owner_gets_the_layers_or_is_denied() {
    for (user, owner) in [(CONTROLLER, "Workflow"), (ACCOUNT, "ReplicaSet"), (ACCOUNT, "DaemonSet")] {
        let answer = |spec| create(user, &owned(workload("Pod", spec), owner), &enforcing(POOL_A)).stored;
        for spec in ["{}", "nodeName: a", "nodeSelector: {region: eu}"] {
            assert_eq!(answer(spec).unwrap()["spec"]["nodeSelector"]["pool"], "a", "{owner} {spec}");
        }
        for (spec, words) in [
            ("nodeSelector: {pool: b}", CONFLICT),
            ("nodeSelector: {region: us}", "No node matches both"),
            ("nodeName: b", "names the node b"),
        ] {
            assert!(answer(spec).unwrap_err().contains(words), "{owner} {spec}");
        }
    }
}

#[test]
fn an_unreviewed_owner_may_replace_a_pod_and_get_no_further_than_it() {
    let of = |uid: &str, spec: &str| {
        let owner = format!("metadata: {{ownerReferences: [{{kind: Old, name: up, uid: {uid}, controller: true}}]}}");
        with(workload("Pod", spec), &owner)
    };
    let (lost, asked) = (of("one", "nodeSelector: {pool: b, region: us}"), "nodeSelector: {pool: b}");
    let mut index = Index::resume(enforcing(POOL_A));
    index.apply(Kind::Pod.read(lost.clone()).unwrap());
    let present = index.snapshot();
    index.remove(Kind::Pod, "team", "web");
    for snapshot in [present, index.snapshot()] {
        assert_warns(create(CONTROLLER, &of("one", asked), &snapshot), &lost, CONFLICT);
        for (user, pod) in [
            (ACCOUNT, of("one", asked)),
            (CONTROLLER, of("two", asked)),
            (CONTROLLER, of("one", "nodeSelector: {pool: c}")),
            (CONTROLLER, of("one", "{nodeSelector: {pool: b}, tolerations: [{operator: Exists}]}")),
            (CONTROLLER, of("one", "{nodeSelector: {pool: b}, nodeName: a}")),
        ] {
            assert!(create(user, &pod, &snapshot).stored.is_err(), "{pod}");
        }
    }
}

#[test]
fn a_workload_of_an_unreviewed_or_claimed_owner_is_changed_only_as_far_as_its_pods_could_escape() {
    for (user, owner) in [(CONTROLLER, "Rollout"), (ACCOUNT, "Deployment")] {
        let (sent, today) = (|spec| owned(workload("ReplicaSet", spec), owner), enforcing(POOL_A));
        assert_eq!(create(user, &sent("{}"), &today), stores(&sent("{}")));
        assert_eq!(create(user, &sent("nodeSelector: {pool: b}"), &today).stored, Err(CONFLICT.to_owned()));
        let (own, stored) = (sent("nodeSelector: {region: us}"), sent("nodeSelector: {region: us, pool: a}"));
        assert_eq!(create(user, &own, &today), stores(&stored));
        assert_eq!(update(user, &stored, &own, &today), stores(&stored));
        let recorded = owned(placed(&workload("ReplicaSet", "{}"), POOL_B), owner);
        assert_eq!(create(user, &recorded, &today).stored, Err(CONFLICT.to_owned()));
    }
    let pod = with(owned(workload("Pod", "{}"), "ReplicaSet"), "metadata: {annotations: {berth.dev/applied: x}}");
    assert_eq!(create(CONTROLLER, &pod, &enforcing(POOL_A)).stored.unwrap()["spec"]["nodeSelector"]["pool"], "a");
}

#[test]
fn a_controllers_pod_belongs_to_the_pod_set_that_its_labels_name() {
    for (labels, name) in [
        ("{ray.io/node-type: head, ray.io/group: headgroup}", "For head,"),
        ("{ray.io/node-type: worker, ray.io/group: gpus}", "For gpus,"),
        ("{jobset.sigs.k8s.io/replicatedjob-name: driver}", "For driver,"),
    ] {
        let pod = with(workload("Pod", "nodeSelector: {pool: b}"), &format!("metadata: {{labels: {labels}}}"));
        let pod = owned(pod, "Job");
        assert_warns(create(CONTROLLER, &pod, &enforcing(POOL_A)), &pod, name);
    }
}

#[test]
fn an_update_that_leaves_placement_alone_passes_under_any_policy() {
    let conflicting = workload("Deployment", "nodeSelector: {pool: a}");
    for old in [placed(&workload("Deployment", "{}"), POOL_A), conflicting] {
        for change in [
            "spec: {replicas: 5}",
            "metadata: {finalizers: [a.example/b]}",
            "spec: {template: {metadata: {labels: {version: two}}, spec: {containers: [{name: main, image: new}]}}}",
        ] {
            let new = with(old.clone(), change);
            assert_eq!(update(PERSON, &old, &new, &enforcing(POOL_B)), stores(&new), "{change}");
        }
    }
}

#[test]
fn values_that_an_update_drops_come_back_as_they_were() {
    for kind in ["Deployment", "Job"] {
        let manifest = workload(kind, "tolerations: [{key: own, operator: Exists}]");
        let old = placed(&manifest, POOL_A);
        let applied = with(old.clone(), "spec: {template: {spec: {tolerations: [{key: own, operator: Exists}]}}}");
        for new in [manifest, applied] {
            assert_eq!(update(PERSON, &old, &new, &enforcing(POOL_B)), stores(&old), "{kind}");
        }
    }
}

#[test]
fn an_update_that_changes_placement_gets_todays_layers() {
    let (old, today) = (placed(&workload("Deployment", "{}"), POOL_B), enforcing(POOL_A));
    let moved = with(old.clone(), "spec: {template: {spec: {nodeSelector: {disk: ssd}}}}");
    let expected = placed(&workload("Deployment", "nodeSelector: {disk: ssd}"), POOL_A);
    assert_eq!(update(PERSON, &old, &moved, &today), stores(&expected));
    let escaping = with(expected.clone(), "spec: {template: {spec: {nodeSelector: {pool: b}}}}");
    assert_eq!(update(PERSON, &expected, &escaping, &today).stored, Err(CONFLICT.to_owned()));
    let rendered_anew = placed(&workload("Deployment", "{}"), r#"{"region":"eu"}"#);
    assert_eq!(update(PERSON, &old, &rendered_anew, &enforcing(r#"{"region":"eu"}"#)), stores(&rendered_anew));
}

#[test]
fn what_cannot_be_changed_is_denied_only_for_a_conflict_that_the_update_brings() {
    let today = enforcing(POOL_A);
    for old in [workload("Job", "{}"), owned(workload("Deployment", "{}"), "Submariner")] {
        let narrower = |old: &Value| with(old.clone(), "spec: {template: {spec: {nodeSelector: {disk: ssd}}}}");
        let escaping = with(old.clone(), "spec: {template: {spec: {nodeSelector: {pool: b}}}}");
        assert_eq!(update(PERSON, &old, &escaping, &today).stored, Err(CONFLICT.to_owned()));
        assert_eq!(update(PERSON, &escaping, &narrower(&escaping), &today), stores(&narrower(&escaping)));
        let confined = with(narrower(&old), "spec: {template: {spec: {nodeSelector: {pool: a}}}}");
        assert_eq!(update(PERSON, &old, &narrower(&old), &today), stores(&confined));
    }
}

#[test]
fn kueue_starts_and_stops_a_job_with_its_flavors_labels() {
    let waiting =
        with(workload("Job", "{}"), "{metadata: {labels: {kueue.x-k8s.io/queue-name: q}}, spec: {suspend: true}}");
    let running = with(waiting.clone(), "spec: {suspend: false, template: {spec: {nodeSelector: {pool: b}}}}");
    let stopped = with(running.clone(), "spec: {suspend: true}");
    for (old, new) in [(&waiting, &running), (&running, &stopped), (&stopped, &waiting)] {
        assert_eq!(update(CONTROLLER, old, new, &enforcing(POOL_A)), stores(new));
    }
    for user in [PERSON, ACCOUNT] {
        assert_eq!(update(user, &waiting, &running, &enforcing(POOL_A)).stored, Err(CONFLICT.to_owned()));
    }
}

#[test]
fn a_daemon_set_is_placed_on_every_update_and_its_owner_is_never_denied() {
    let manifest = owned(workload("DaemonSet", "nodeSelector: {region: eu}"), "Submariner");
    let old = create(CONTROLLER, &manifest, &enforcing(POOL_A)).stored.unwrap();
    assert_eq!(old["spec"]["template"]["spec"]["nodeSelector"], yaml("{region: eu, pool: a, kubernetes.io/os: linux}"));
    let mut rewritten = old.clone();
    rewritten["spec"] = manifest["spec"].clone();
    assert_eq!(update(CONTROLLER, &old, &rewritten, &enforcing(POOL_A)), stores(&old));
    assert_eq!(update(CONTROLLER, &old, &old, &enforcing(POOL_B)), stores(&placed(&manifest, POOL_B)));

    let at_odds = enforcing(r#"{"region":"us"}"#);
    for user in [CONTROLLER, PERSON] {
        assert_warns(update(user, &old, &rewritten, &at_odds), &old, "node selector region");
    }
    assert_warns(create(CONTROLLER, &manifest, &at_odds), &manifest, "node selector region");
}

#[test]
fn submariners_forecast_says_whether_the_webhook_keeps_route_agents_off_windows() {
    let manifest = yaml("{apiVersion: submariner.io/v1alpha1, kind: Submariner, metadata: {name: s}, spec: {}}");
    for (mode, words) in [("enforce", "only to Linux nodes"), ("warn", "will still be sent")] {
        let namespace = json!({ "metadata": { "name": "team", "labels": { "berth.dev/webhook": mode } } });
        let node = |os| Kind::Node.read(json!({ "metadata": { "name": os, "labels": { "kubernetes.io/os": os } } }));
        let objects = [Kind::Namespace.read(namespace), node("linux"), node("windows")];
        let snapshot: Snapshot = objects.into_iter().map(Result::unwrap).collect();
        let rendered = render(kind_of(&manifest), manifest.clone(), "team", Treatment::Layered, &snapshot);
        let warnings = rendered.unwrap().outlook(&snapshot).warnings;
        assert!(warnings.iter().any(|warning| warning.message.contains(words)), "{warnings:?}");
    }
}

#[test]
fn an_operator_may_repeat_what_a_template_gave_before_it_changed() {
    let pod = "metadata: {annotations: {berth.dev/template: small}}, spec: {containers: [{name: main, resources: {requests: {cpu: 9}}}]}";
    let set = with(workload("StatefulSet", "{}"), &format!("spec: {{template: {{{pod}}}}}"));
    assert!(create(ACCOUNT, &set, &enforcing(POOL_A)).stored.is_err());
    assert!(create(ACCOUNT, &owned(set, "Pod"), &enforcing(POOL_A)).stored.is_ok());
}

#[test]
fn a_pod_keeps_its_templates_values_when_an_operator_copies_the_record_to_it() {
    let notebook = "{apiVersion: kubeflow.org/v1, kind: Notebook, metadata: {name: nb, namespace: team, \
                    annotations: {berth.dev/template: small}}, spec: {template: {spec: {containers: [{name: main}]}}}}";
    let notebook = create(ACCOUNT, &yaml(notebook), &enforcing(POOL_A)).stored.unwrap();
    let mut pod = owned(workload("Pod", "{}"), "StatefulSet");
    pod["metadata"]["annotations"] = notebook["metadata"]["annotations"].clone();
    pod["spec"] = notebook["spec"]["template"]["spec"].clone();
    let made = create(CONTROLLER, &pod, &enforcing(POOL_A)).stored.unwrap();
    assert_eq!(made["spec"]["containers"][0]["resources"]["requests"]["cpu"], "2");
}
