//! The sandbox's simulated Kueue, with Berth answering its check.

use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::{Cluster, eventually};

fn template(cpu: u32, labels: Value) -> Value {
    let container = json!({ "name": "main", "image": "none", "resources": { "requests": { "cpu": cpu.to_string() } } });
    json!({ "metadata": { "labels": labels }, "spec": { "restartPolicy": "Never", "containers": [container] } })
}

async fn queue(cluster: &Cluster, version: &str, kind: &str, name: &str, spec: Value) {
    let metadata =
        json!({ "name": name, "namespace": "team-research", "labels": { "kueue.x-k8s.io/queue-name": "research" } });
    let object = json!({ "apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec });
    cluster.kubectl(&["create", "-f", "-"], &object.to_string()).await;
}

async fn job(cluster: &Cluster, name: &str, suspend: bool, template: Value) {
    queue(cluster, "batch/v1", "Job", name, json!({ "suspend": suspend, "template": template })).await;
}

/// Waits until the Workload of a job has a condition with these words.
async fn told(cluster: &Cluster, job: &str, kind: &str, words: &str) -> Value {
    eventually(&format!("{kind} of {job} says {words}"), async || {
        let workloads = cluster.get("workloads -n team-research").await;
        let workload =
            workloads["items"].as_array()?.iter().find(|one| one["metadata"]["ownerReferences"][0]["name"] == job)?;
        let mut conditions = workload["status"]["conditions"].as_array()?.iter();
        conditions.any(|one| one["type"] == kind && one.to_string().contains(words)).then(|| workload.clone())
    })
    .await
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn queued_jobs_pass_the_check_get_a_flavor_and_give_their_quota_back() {
    let cluster = Cluster::start(Contents::Sample).await;
    job(&cluster, "first", false, template(20, json!({}))).await;
    told(&cluster, "first", "QuotaReserved", "is not active").await;
    let _server = cluster.serve().await;

    let pod = cluster.bound_pods("job-name=first,cost-center=research", 1).await.remove(0);
    assert_eq!(pod["spec"]["nodeSelector"], json!({ "pool": "general" }));
    assert_eq!(pod["metadata"]["annotations"]["example.com/budget"], "research-2027");

    job(&cluster, "second", true, template(20, json!({}))).await;
    let pod = cluster.bound_pods("job-name=second", 1).await.remove(0);
    assert!(pod["spec"]["nodeName"].as_str().unwrap().starts_with("l4-spot"), "{pod}");

    job(&cluster, "clash", true, template(1, json!({ "cost-center": "sales" }))).await;
    let rejected = told(&cluster, "clash", "Evicted", "cost-center").await;
    assert_eq!((&rejected["spec"]["active"], &rejected["status"]["admission"]), (&json!(false), &Value::Null));

    let mut nowhere = template(1, json!({}));
    nowhere["spec"]["nodeSelector"] = json!({ "rack": "none" });
    job(&cluster, "nowhere", true, nowhere).await;
    assert!(told(&cluster, "nowhere", "Evicted", "Retry").await["status"]["requeueState"]["requeueAt"].is_string());

    // Kueue's own label, which no check can know of before the start.
    job(&cluster, "doomed", true, template(1, json!({ "kueue.x-k8s.io/podset": "other" }))).await;
    told(&cluster, "doomed", "Finished", "FailedToStart").await;
    cluster.kubectl(&["delete", "-n", "team-research", "job", "clash", "nowhere", "doomed"], "").await;

    let mut steady = template(8, json!({}));
    steady["spec"]["nodeSelector"] = json!({ "pool": "general" });
    let workers = json!([{ "groupName": "Small", "replicas": 1, "template": steady }]);
    let spec = json!({ "suspend": true, "headGroupSpec": { "template": template(1, json!({})) }, "workerGroupSpecs": workers });
    queue(&cluster, "ray.io/v1", "RayCluster", "ray", spec).await;
    told(&cluster, "ray", "QuotaReserved", "insufficient unused quota for cpu in flavor general").await;
    let counts = async |expected: Value| {
        eventually(&format!("the queue reports {expected}"), async || {
            let status = cluster.get("clusterqueue shared").await["status"].take();
            let cpu = &status["flavorsReservation"][0]["resources"][0]["total"];
            (json!([status["pendingWorkloads"], status["admittedWorkloads"], cpu]) == expected).then_some(())
        })
        .await;
    };
    counts(json!([1, 2, "20"])).await;

    cluster.kubectl(&["delete", "-n", "team-research", "job", "first"], "").await;
    cluster.bound_pods("ray.io/cluster=ray,cost-center=research", 2).await;
    counts(json!([0, 2, "9"])).await;
}
