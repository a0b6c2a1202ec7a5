//! Kinds that an admin declares, and kinds that no one has.

use berth_workloads::{kinds, listed::Listed};
use serde_json::json;

use crate::{
    fixtures::{cluster, yaml},
    kinds::batch,
    operators::{found, manifest, pod, running, submit},
};

const SHARDS: &str = "podSets: [{name: shard, template: /spec/shard, count: object.spec.shards * 2}]";

fn declaration(spec: &str) -> String {
    let names = "group: example.com, version: v1, kind: Simulation";
    format!(
        "{{apiVersion: berth.dev/v1alpha1, kind: WorkloadKind, metadata: {{name: simulations.example.com}}, spec: {{{names}, {spec}}}}}\n---\n"
    )
}

fn simulation(spec: &str) -> String {
    manifest("example.com/v1", "Simulation", &spec.replace("POD", &pod("c")))
}

#[test]
fn a_declared_kind_is_placed_and_forecast() {
    let shards = |count| submit(&simulation(&format!("shards: {count}, shard: POD")), &["gpu"], &declaration(SHARDS));
    assert_eq!(shards(3).has_the_policy().pods(), "shard 6 x cpu=1 memory=2Gi nvidia.com/gpu=1");
    shards(1).says("unschedulable", "only 1 of the 2 pods");
    // Fields that look like misplaced ones may well be the kind's own.
    let own = simulation("shards: 4, shard: POD, volumes: [], replica: 1, templates: []");
    submit(&own, &[], &declaration(SHARDS)).says("fits", "");
    let in_waves = declaration(&format!("{SHARDS}, gang: false"));
    submit(&simulation("shards: 5, shard: POD"), &[], &in_waves).says("waits", "");
}

#[test]
fn a_star_stands_for_each_entry_of_a_list_or_a_map() {
    for (set, spec, pods) in [
        (
            "template: /spec/roles/*/pod, count: entry.size",
            "roles: {A/b: {size: 2, pod: POD}, none: {}}",
            "a/b 2 x cpu=1",
        ),
        (
            "template: /spec/roles/*/pod, replicas: /spec/roles/*/size",
            "roles: [{name: a, size: 3, pod: POD}, {name: b, pod: POD}]",
            "a 3 x cpu=1; b 1 x cpu=1",
        ),
        ("name: step, template: /spec/steps/*, count: 2", "steps: [POD, POD]", "step-0 2 x cpu=1; step-1 2 x cpu=1"),
        ("template: /spec/*/*", "up: [POD]", "up-default0 1 x cpu=1"),
    ] {
        let declaration = declaration(&format!("podSets: [{{{set}}}]"));
        assert_eq!(submit(&simulation(spec), &[], &declaration).has_the_policy().pods(), pods);
    }
}

#[test]
fn an_object_that_does_not_suit_its_declaration_is_an_error_that_says_how() {
    for (spec, words) in [
        ("shard: POD", r#"the count of shard is "object.spec.shards * 2", which fails: No such key: shards"#),
        ("shards: -1, shard: POD", "gives no whole number from 0 up"),
        ("shards: 9000000, shard: POD", "1000000 replicas"),
        ("shards: 1", "A Simulation has them at spec.shard"),
    ] {
        let error = batch(&simulation(spec), &[], &declaration(SHARDS)).err().unwrap();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn without_labels_pods_are_found_by_their_owners_and_counted_once() {
    let sets = declaration("podSets: [{name: a, template: /spec/a}, {name: b, template: /spec/b}]");
    let pod = |name, owner, labels| running(name, ["example.com/v1", "Simulation", owner], labels);
    let pods = sets + &pod("p", "x", "") + &pod("q", "x", "role: b") + &pod("r", "other", "");
    assert_eq!(found(&simulation("a: POD, b: POD"), &pods), "a: p q; b: ");
    let labelled = simulation("a: POD, b: POD").replace("b: {", "b: {metadata: {labels: {role: b}}, ");
    assert_eq!(found(&labelled, &pods), "a: p; b: q");
}

#[test]
fn a_list_keeps_just_the_texts_that_the_declaration_reads() {
    let state = "state: {failed: object.status.stage == 'Lost', message: object.status.detail}";
    let snapshot = cluster(&[&declaration(&format!(
        "podSets: [{{template: /spec/shard, count: size(object.spec.hosts)}}], {state}"
    ))]);
    let mut stored = yaml(&simulation("hosts: [a, b], licence: hush, shard: POD"));
    stored["status"] = json!({ "stage": "Lost", "detail": "hush" });
    let kind = kinds::of(&stored, &snapshot).unwrap();
    assert_eq!(kind.ending(&stored).unwrap().message, "hush");
    let listed = Listed::of(&kind, stored).unwrap().object();
    assert!(kind.ending(&listed).unwrap().failed && !listed.to_string().contains("hush"), "{listed}");
    assert_eq!(kind.slots(&listed, &snapshot).unwrap()[0].count, 2);
}

#[test]
fn a_wrong_declaration_says_so_and_is_not_used() {
    let with = |from: &str, to: &str| declaration(SHARDS).replace(from, to);
    for (declaration, words) in [
        (with("* 2", "*"), "spec.podSets[0].count: it is not CEL"),
        (with("object.", "self."), "it names self"),
        (with("/spec/shard", "spec.shard"), "spec.podSets[0].template: Write a JSON pointer"),
        (with("name: shard", "replicas: /spec/*"), "spec.podSets[0].replicas: Use fewer *"),
        (declaration(""), "spec.podSets: List from 1"),
        (declaration(&format!("{SHARDS}, podLabels: {{app: sim}}")), "$(name)"),
        (declaration(&format!("{SHARDS}, kueue: {{}}")), "spec.stop.field"),
        (with("group: example.com", "group: ''").replace("Simulation", "Secret"), "spec.group"),
        (with("Simulation", "RayCluster"), "knows a kind called RayCluster already"),
        (
            with("group: example.com", "group: kueue.x-k8s.io").replace("Simulation", "Workload"),
            "knows this kind already",
        ),
        (with("name: simulations", "name: twins"), "simulations.example.com declares a kind of this name already"),
    ] {
        let snapshot = cluster(&[&declaration, &self::declaration(SHARDS).replace("/spec/shard", "/spec/other")]);
        let status = kinds::declared::status(&yaml(declaration.trim_end_matches("---\n")), &snapshot);
        let condition = &status["conditions"][0];
        assert!(condition["status"] == "False" && condition["message"].as_str().unwrap().contains(words), "{status}");
    }
    let wrong = with("* 2", "*");
    assert_eq!(kinds::all(&cluster(&[&wrong])).count(), kinds::built_in().len());
    let unread = batch(&simulation("shard: POD"), &[], &wrong).unwrap().unread;
    assert!(
        unread[0].errors[0]
            .message
            .contains("The WorkloadKind simulations.example.com is wrong at spec.podSets[0].count")
    );
}

#[test]
fn a_file_cannot_bring_its_own_declaration() {
    let batch = batch(&(declaration(SHARDS) + &simulation("shards: 1, shard: POD")), &[], "").unwrap();
    assert_eq!((batch.workloads().count(), batch.unread.len()), (0, 1));
}

#[test]
fn no_object_that_would_run_something_is_passed_over() {
    for (kind, spec) in [
        ("Workflow", "templates: [{container: {image: i}}]"),
        ("Workflow", "templates: [{script: {image: i, source: s}}]"),
        ("Workflow", "templates: [{containerSet: {containers: [{image: i}]}}]"),
        ("TaskRun", "taskSpec: {steps: [{image: i}]}"),
        ("FlinkDeployment", "taskManager: {resource: {cpu: 1, memory: 2g}}"),
        ("DynamoGraphDeployment", "services: {a: {resources: {limits: {gpu: '1'}}}}"),
        ("ScheduledSparkApplication", "template: {executor: {instances: 500, memory: 1g}}"),
    ] {
        let unread = batch(&manifest("example.com/v2", kind, spec), &[], "").unwrap().unread;
        let message = &unread[0].errors[0].message;
        assert!(message.contains("example.com/v2") && message.contains("WorkloadKind"), "{message}");
    }
    let spark = declaration(SHARDS).replace("example.com", "sparkoperator.k8s.io");
    assert_eq!(kinds::all(&cluster(&[&spark])).count(), kinds::built_in().len() + 1);
    let refusal =
        batch(&manifest("example.com/v2", "Flow", "ref: other"), &[], "").unwrap().require_workloads().unwrap_err();
    assert!(
        refusal.to_string().contains("the Flow of example.com/v2. An admin can declare the kind with a WorkloadKind")
    );
}
