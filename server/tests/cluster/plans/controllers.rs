//! What another controller or tool owns stays, and counts in the forecast.

use berth_sandbox::Contents;
use serde_json::{Value, json};

use super::{Stage, follows, job, object, queue, queued, ray_cluster, replicated, says, with};
use crate::support::eventually;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_file_that_the_simulated_kueue_has_started_is_unchanged() {
    let stage = Stage::start().await;
    stage.apply(&queue()).await;
    let file = [queued(job("train", "v1")), queued(ray_cluster("ray", 2))];
    eventually("the queue takes the file", async || (stage.submit("", &file).await.status == 200).then_some(())).await;
    stage.runs("Job/train", 1).await;
    stage.runs("RayCluster/ray", 3).await;
    let before = stage.cluster.get("raycluster ray").await["spec"].take();

    // They hold all the quota, and do not wait for themselves.
    let again = stage.submit("", &file).await.ok();
    for index in 0..2 {
        assert_eq!(again["items"][index]["effect"], "unchanged", "{again}");
        assert_eq!(again["forecasts"][index]["verdict"], "fits", "{again}");
    }

    let labelled = with(file[1].clone(), json!({ "metadata": { "labels": { "team": "a" } } }));
    assert_eq!(follows(&stage.submit("", &[labelled]).await.ok()["items"][0]), ["fields-kept"]);
    assert_eq!(stage.cluster.get("raycluster ray").await["spec"], before);

    let mut smaller = file[1].clone();
    smaller["spec"]["workerGroupSpecs"][0]["replicas"] = 1.into();
    let plan = stage.submit("dryRun=true", &[smaller]).await.ok();
    assert_eq!(follows(&plan["items"][0]), ["requeued", "pods-stop", "fields-kept"]);

    let mut moved = file[1].clone();
    moved["spec"]["workerGroupSpecs"][0]["template"]["spec"]["nodeSelector"] = json!({ "pool": "other" });
    stage.submit("force=true", &[moved]).await.fails(409, &["nodeSelector.pool cannot be changed"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn kueues_fields_stay_where_its_workload_cannot_be_read() {
    let stage = Stage::start_with(Contents::Bare).await;
    let file = [queued(job("train", "v1"))];
    stage.submit("", &file).await.ok();
    let template = json!({ "spec": { "nodeSelector": { "pool": "spot" } } });
    stage.patch_as("kueue", "job/train", json!({ "spec": { "suspend": false, "template": template } })).await;
    says(&stage.command(&[], &file).await, 0, &["Job train unchanged"]);

    // Without Kueue, the manifest decides.
    let plain = [with(job("plain", "v1"), json!({ "spec": { "suspend": true } }))];
    stage.submit("", &plain).await.ok();
    stage.patch_as("kubectl-patch", "job/plain", json!({ "spec": { "suspend": false } })).await;
    stage.submit("", &plain).await.ok();
    assert_eq!(stage.cluster.get("job plain").await["spec"]["suspend"], true);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_autoscalers_replicas_stay() {
    let stage = Stage::start().await;
    let ray = with(ray_cluster("ray", 1), json!({ "spec": { "enableInTreeAutoscaling": true } }));
    let file = [replicated("Deployment", "web"), ray.clone(), replicated("Deployment", "manual")];
    stage.submit("", &file).await.ok();
    let target = json!({ "apiVersion": "apps/v1", "kind": "Deployment", "name": "web" });
    let spec = json!({ "scaleTargetRef": target, "minReplicas": 3, "maxReplicas": 5 });
    stage.apply(&[object("autoscaling/v1", "HorizontalPodAutoscaler", "web", json!({ "spec": spec }))]).await;
    stage.runs("Deployment/web", 3).await;
    let grown = r#"[{"op":"replace","path":"/spec/workerGroupSpecs/0/replicas","value":3}]"#;
    stage.cluster.run(&format!("patch raycluster ray --type=json --field-manager=ray -p {grown}")).await;
    stage.cluster.run(r#"patch deployment manual --subresource=scale --field-manager=k9s --type=merge -p {"spec":{"replicas":2}}"#).await;

    let again = stage.submit("", &file).await.ok();
    let effects = [0, 1, 2].map(|index| again["items"][index]["effect"].as_str().unwrap());
    assert_eq!(effects, ["unchanged", "unchanged", "update"]);
    assert_eq!(follows(&again["items"][0]), ["fields-kept"]);
    assert_eq!(again["forecasts"][0]["podSets"][0]["count"], 3);

    let mut narrower = ray;
    narrower["spec"]["workerGroupSpecs"][0]["maxReplicas"] = 2.into();
    for _ in 0..2 {
        stage.submit("", std::slice::from_ref(&narrower)).await.ok();
        assert_eq!(stage.cluster.get("raycluster ray").await["spec"]["workerGroupSpecs"][0]["replicas"], 2);
    }
    stage.post("workloads/Deployment/web/scale?replicas=4").await.fails(409, &["Its autoscaler can change the count"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_forecast_is_of_the_object_as_it_would_be_stored() {
    let stage = Stage::start().await;
    let placed =
        |name, spec: Value| with(replicated("Deployment", name), json!({ "spec": { "template": { "spec": spec } } }));
    let terms = json!([{ "matchExpressions": [{ "key": "pool", "operator": "In", "values": ["old"] }] }]);
    let affinity =
        json!({ "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": { "nodeSelectorTerms": terms } } });
    stage.apply(&[placed("web", json!({ "affinity": affinity }))]).await;
    let moved = [placed("web", json!({ "nodeSelector": { "pool": "spot" } }))];
    says(&stage.command(&[], &moved).await, 1, &["unschedulable", "keeps spec.template.spec.affinity.nodeAffinity"]);
    assert!(stage.cluster.get("deployment web").await["spec"]["template"]["spec"]["nodeSelector"].is_null());

    // The other way round: only what kubectl left lets it run.
    stage.cluster.run("taint node only reserved=yes:NoSchedule").await;
    stage.apply(&[placed("api", json!({ "tolerations": [{ "key": "reserved", "operator": "Exists" }] }))]).await;
    says(&stage.command(&[], &[placed("new", json!({}))]).await, 1, &["unschedulable"]);
    says(&stage.command(&[], &[placed("api", json!({}))]).await, 0, &["fits", "Deployment api updated"]);
}
