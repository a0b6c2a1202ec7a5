//! The admission check controller. Starting a control plane is slow, so each test follows one through several steps.

mod stage;

use serde_json::{Value, json};
use stage::{Queued, Stage, condition, entry};

use crate::support::eventually;

fn updates() -> Value {
    json!({
        "labels": { "cost-center": "research" },
        "annotations": { "example.com/billing": "spot" },
        "nodeSelector": { "capacity-type": "spot" },
        "tolerations": [{ "key": "spot", "operator": "Exists", "effect": "NoSchedule" }],
    })
}

/// With the check `spot`, whose rule gives [`updates`].
async fn stage_with_spot(version: &'static str) -> Stage {
    let stage = Stage::start(version).await;
    stage.install_kueue().await;
    stage.rule("spot", json!({ "updates": updates() })).await;
    stage.check("spot").await;
    stage
}

#[track_caller]
fn assert_says(entry: &Value, state: &str, words: &[&str]) {
    let message = entry["message"].as_str().unwrap();
    assert!(entry["state"] == state && words.iter().all(|word| message.contains(word)), "{entry}");
}

#[track_caller]
fn assert_ready_with_updates(entry: &Value) {
    let mut expected = updates();
    expected["name"] = "main".into();
    assert_eq!((&entry["state"], &entry["podSetUpdates"]), (&json!("Ready"), &json!([expected])), "{entry}");
}

#[tokio::test]
async fn a_check_gives_all_four_fields_and_rejects_what_kueue_could_not_merge() {
    let stage = stage_with_spot("v1beta2").await;
    stage.kueue("ResourceFlavor", "steady", json!({ "nodeLabels": { "capacity-type": "on-demand" } })).await;
    let _server = stage.cluster.serve().await;
    let answer = async |name, queued| {
        stage.queue(name, queued).await;
        stage.answer(name, "spot").await
    };
    let with_template = |template| Queued { template, ..Queued::behind(&["spot"]) };

    assert_ready_with_updates(&answer("plain", Queued::behind(&["spot"])).await);
    let equal = json!({
        "metadata": { "labels": updates()["labels"], "annotations": updates()["annotations"] },
        "spec": { "nodeSelector": updates()["nodeSelector"], "tolerations": updates()["tolerations"] },
    });
    assert_ready_with_updates(&answer("equal", with_template(equal)).await);

    for (name, part, field, key, ours) in [
        ("label", "metadata", "labels", "cost-center", "\"research\""),
        ("annotation", "metadata", "annotations", "example.com/billing", "\"spot\""),
        ("selector", "spec", "nodeSelector", "capacity-type", "\"spot\""),
    ] {
        let rejected = answer(name, with_template(json!({ part: { field: { key: "mine" } } }))).await;
        assert_says(&rejected, "Rejected", &[key, "\"mine\" in the manifest", ours, "rule spot"]);
        assert_eq!(rejected["podSetUpdates"], Value::Null);
    }

    let rejected = answer("flavor", Queued { flavor: "steady", ..Queued::behind(&["spot"]) }).await;
    assert_says(&rejected, "Rejected", &["capacity-type", "\"on-demand\"", "steady", "\"spot\"", "rule spot"]);

    let mut other = entry("budget", "Ready");
    other["podSetUpdates"] = json!([{ "name": "main", "labels": { "cost-center": "sales" } }]);
    let checks = vec![other.clone(), entry("spot", "Pending")];
    let words = ["cost-center", "\"sales\"", "budget", "\"research\"", "rule spot"];
    assert_says(&answer("early", Queued { checks, ..Queued::behind(&[]) }).await, "Rejected", &words);
    assert_eq!(stage.entry_of("early", "budget").await, other);

    assert_ready_with_updates(&answer("late", Queued::behind(&["spot", "budget"])).await);
    stage.write_entry("late", other).await;
    let withdrawn = eventually("a later conflict takes Ready back", async || {
        Some(stage.entry_of("late", "spot").await).filter(|entry| entry["state"] != "Ready")
    });
    assert_says(&withdrawn.await, "Rejected", &words);
}

#[tokio::test]
async fn a_check_outlasts_an_eviction_another_writer_and_a_restart() {
    let stage = stage_with_spot("v1beta2").await;
    let server = stage.cluster.serve().await;
    stage.queue("train", Queued::behind(&["spot"])).await;
    assert_ready_with_updates(&stage.answer("train", "spot").await);

    let pending = vec![entry("spot", "Pending")];
    let conditions = [condition("QuotaReserved", "False"), condition("Evicted", "True")];
    stage.set_status("train", json!({ "admission": null, "conditions": conditions, "admissionChecks": pending })).await;
    // Workloads are reviewed in turn, so the answer to a later one shows that the eviction has been seen.
    stage.queue("later", Queued::behind(&["spot"])).await;
    stage.answer("later", "spot").await;
    assert_eq!(stage.entry_of("train", "spot").await, pending[0]);
    stage.reserve("train", 1, "plain", pending).await;
    assert_ready_with_updates(&stage.answer("train", "spot").await);

    // Each write of Berth's entry wakes Berth just as the other controller writes.
    stage.queue("busy", Queued::behind(&["budget", "spot"])).await;
    let patch = async |index: usize, field: &str, value: String| {
        let path = format!("/status/admissionChecks/{index}/{field}");
        let patch = json!([{ "op": "replace", "path": path, "value": value }]).to_string();
        stage
            .cluster
            .kubectl(&["patch", "workload", "busy", "--subresource=status", "--type=json", "-p", &patch], "")
            .await
    };
    for round in 0..8 {
        tokio::join!(patch(1, "state", "Pending".into()), patch(0, "message", format!("round {round}")));
        assert_ready_with_updates(&stage.answer("busy", "spot").await);
        assert_says(&stage.entry_of("busy", "budget").await, "Pending", &[&format!("round {round}")]);
    }

    stage.activity("spot", "Active").await;
    let has_status = async || stage.cluster.get("placementrule spot").await["status"].is_object().then_some(());
    eventually("the rule has a status", has_status).await;
    drop(server);
    let before = stage.status_writes().await;
    assert!(before >= 12, "{before}");
    let _server = stage.cluster.serve().await;
    // One new object of each kind shows that its controller has gone over the old ones.
    stage.queue("new", Queued::behind(&["spot"])).await;
    stage.answer("new", "spot").await;
    stage.kueue("AdmissionCheck", "new", json!({ "controllerName": "berth.dev/placement" })).await;
    stage.activity("new", "NoRule").await;
    stage
        .rule(
            "new",
            json!({ "namespaceSelector": { "matchLabels": { "no": "one" } }, "updates": { "labels": { "a": "b" } } }),
        )
        .await;
    let has_status = async || stage.cluster.get("placementrule new").await["status"].is_object().then_some(());
    eventually("the new rule has a status", has_status).await;
    assert_eq!(stage.status_writes().await, before + 3);
}

#[tokio::test]
async fn workloads_that_were_just_passed_count_against_the_room() {
    let stage = Stage::start("v1beta2").await;
    stage.install_kueue().await;
    let room = json!({ "cpu": "4", "memory": "8Gi", "pods": "9" });
    stage.apply(json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "n" }, "status": { "allocatable": room } })).await;
    stage.rule("fit", json!({ "requireRoom": true })).await;
    stage.check("fit").await;
    let of = |count| Queued { count, ..Queued::behind(&["fit"]) };

    // Both wait when Berth starts, so the second is judged before the watch brings the answer to the first.
    tokio::join!(stage.queue("a", of(3)), stage.queue("b", of(3)));
    let server = stage.cluster.serve().await;
    let (a, b) = (stage.answer("a", "fit").await, stage.answer("b", "fit").await);
    let (winner, passed, held) = if a["state"] == "Ready" { ("a", a, b) } else { ("b", b, a) };
    assert_says(&passed, "Ready", &[]);
    assert_says(&held, "Retry", &["1 CPU free"]);
    assert!(held["requeueAfterSeconds"].as_u64().unwrap() > 0);

    drop(server);
    let server = stage.cluster.serve().await;
    stage.queue("after-restart", of(2)).await;
    assert_says(&stage.answer("after-restart", "fit").await, "Retry", &["1 CPU free"]);

    // Once the winner's pods are bound, they count once and not twice.
    drop(server);
    let owner =
        json!({ "apiVersion": "example.com/v1", "kind": "Job", "name": winner, "uid": winner, "controller": true });
    let container = json!({ "name": "main", "image": "none", "resources": { "requests": { "cpu": "1" } } });
    for name in ["one", "two"] {
        let metadata = json!({ "name": name, "ownerReferences": [owner] });
        let spec = json!({ "nodeName": "n", "containers": [container] });
        stage.apply(json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec })).await;
    }
    let _server = stage.cluster.serve().await;
    for (name, state) in [("last-cpu", "Ready"), ("one-too-many", "Retry")] {
        stage.queue(name, of(1)).await;
        assert_says(&stage.answer(name, "fit").await, state, &[]);
    }

    stage
        .set_status(
            "last-cpu",
            json!({ "conditions": [condition("QuotaReserved", "True"), condition("Finished", "True")] }),
        )
        .await;
    stage.reserve("one-too-many", 1, "plain", vec![entry("fit", "Pending")]).await;
    assert_says(&stage.answer("one-too-many", "fit").await, "Ready", &[]);
}

#[tokio::test]
async fn checks_become_active_when_kueue_and_their_rules_are_installed_later() {
    let stage = Stage::start("v1beta2").await;
    let server = stage.cluster.serve().await;
    eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    stage.install_kueue().await;

    stage.kueue("AdmissionCheck", "foreign", json!({ "controllerName": "example.com/budget" })).await;
    stage.kueue("AdmissionCheck", "bare", json!({ "controllerName": "berth.dev/placement" })).await;
    stage.check("spot").await;
    assert_eq!(stage.activity("bare", "NoRule").await["status"], "False");
    assert_eq!(stage.activity("spot", "RuleNotFound").await["status"], "False");
    stage.queue("train", Queued::behind(&["spot"])).await;

    stage.rule("spot", json!({ "updates": { "tolerations": [{ "key": "not a key", "operator": "Exists" }] } })).await;
    assert_eq!(stage.activity("spot", "RuleMalformed").await["status"], "False");
    assert_eq!(stage.entry_of("train", "spot").await["state"], "Pending");

    stage.rule("spot", json!({ "updates": updates() })).await;
    assert_eq!(stage.activity("spot", "Active").await["status"], "True");
    assert_ready_with_updates(&stage.answer("train", "spot").await);
    assert_eq!(stage.cluster.get("admissioncheck foreign").await["status"], Value::Null);
}

#[tokio::test]
async fn a_kueue_that_serves_only_v1beta1_is_answered_too() {
    let stage = stage_with_spot("v1beta1").await;
    let _server = stage.cluster.serve().await;
    stage.activity("spot", "Active").await;
    stage.queue("train", Queued::behind(&["spot"])).await;
    assert_ready_with_updates(&stage.answer("train", "spot").await);
}
