//! Scaling works or is not offered, and says what follows.

use serde_json::json;

use super::{DEFAULT, Stage, follows, job, object, queue, queued, ray_cluster, replicated, with};
use crate::support::eventually;

fn button(kind: &str, name: &str, pod_set: &str, replicas: &str) -> String {
    format!("scale_workload?workload[kind]={kind}&workload[name]={name}&pod_set={pod_set}&replicas={replicas}")
}

async fn workers(stage: &Stage, cluster: &str) -> serde_json::Value {
    let group = stage.cluster.get(&format!("raycluster {cluster}")).await["spec"]["workerGroupSpecs"][0].take();
    json!([group["minReplicas"], group["replicas"], group["maxReplicas"]])
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn scaling_what_the_simulated_kueue_admitted_asks_first() {
    let stage = Stage::start().await;
    stage.apply(&[&queue()[..], &[queued(ray_cluster("ray", 1))]].concat()).await;
    stage.runs("RayCluster/ray", 2).await;

    let scale = button("RayCluster", "ray", "workers", "3");
    let review = stage.call("workloads", &scale, None).await;
    assert_eq!(workers(&stage, "ray").await, json!([1, 1, 4]));
    assert!(review.contains("Kueue stops all of it") && review.contains("This stops 2 pods."), "{review}");
    let asked = stage.post("workloads/RayCluster/ray/scale?replicas=3").await;
    assert_eq!((asked.status, &asked.body["plan"]["forecasts"][0]["verdict"]), (409, &json!("fits")));

    stage.call("workloads", &scale, Some(&review)).await;
    assert_eq!(workers(&stage, "ray").await, json!([1, 3, 4]));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn scaling_that_a_controller_would_ignore_is_not_offered() {
    let stage = Stage::start().await;
    let cluster = ray_cluster("ray", 1)["spec"].take();
    stage
        .apply(&[
            object(
                "ray.io/v1",
                "RayJob",
                "train",
                json!({ "spec": { "entrypoint": "true", "rayClusterSpec": cluster } }),
            ),
            object("ray.io/v1", "RayService", "serve", json!({ "spec": { "rayClusterConfig": cluster } })),
            with(job("count", "v1"), json!({ "spec": { "completions": 3 } })),
            replicated("Deployment", "web"),
        ])
        .await;
    stage.runs("Deployment/web", 1).await;
    let made = stage.cluster.get("replicasets").await["items"][0]["metadata"]["name"].take();

    for (kind, name, pod_set, why) in [
        ("RayJob", "train", "workers", "KubeRay would ignore"),
        ("RayService", "serve", "workers", "KubeRay would ignore"),
        ("ReplicaSet", made.as_str().unwrap(), "main", "Deployment web sets its count"),
    ] {
        let sets = stage.server.get(&format!("{DEFAULT}/workloads/{kind}/{name}")).await.ok()["podSets"].take();
        assert!(sets.as_array().unwrap().iter().all(|set| set["replicas"].is_null()), "{sets}");
        assert!(stage.call("workloads", &button(kind, name, pod_set, "2"), None).await.contains(why), "{kind}");
    }
    assert!(
        stage
            .call("workloads/Job/count", &button("Job", "count", "main", "4"), None)
            .await
            .contains("work left for only 3 pods")
    );
    assert_eq!(stage.server.get(&format!("{DEFAULT}/history")).await.ok()["items"], json!([]));

    stage.post("workloads/Job/count/scale?replicas=3").await.ok();
    stage.runs("Job/count", 3).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_plan_of_a_scaling_shows_the_bounds_that_move_and_the_forecast() {
    let stage = Stage::start().await;
    stage.apply(&[with(ray_cluster("ray", 2), json!({ "spec": { "enableInTreeAutoscaling": true } }))]).await;
    stage.runs("RayCluster/ray", 3).await;

    let review = stage.call("workloads", &button("RayCluster", "ray", "workers", "0"), None).await;
    assert!(review.contains("The minimum of workers goes from 1 to 0") && review.contains("This stops 2 pods."));
    let plan = stage.post("workloads/RayCluster/ray/scale?replicas=30&dryRun=true").await.ok();
    assert_eq!(follows(&plan["items"][0]), ["bound-moves", "pods-never-start"]);
    assert_eq!(plan["forecasts"][0]["podSets"][0]["placed"], 8);
    stage
        .post("workloads/RayCluster/ray/scale?replicas=30")
        .await
        .fails(409, &["maximum of workers goes from 4 to 30"]);
    stage.post("workloads/RayCluster/ray/scale?replicas=1&podSet=head").await.fails(400, &["podSet", "workers"]);
    assert_eq!(workers(&stage, "ray").await, json!([1, 2, 4]));

    // More pods that fit need no question, and a program that asks for fewer needs none either.
    stage.call("workloads", &button("RayCluster", "ray", "workers", "3"), None).await;
    stage.runs("RayCluster/ray", 4).await;
    stage.post("workloads/RayCluster/ray/scale?replicas=1").await.ok();
    eventually("it has shrunk", async || (workers(&stage, "ray").await == json!([1, 1, 4])).then_some(())).await;
}
