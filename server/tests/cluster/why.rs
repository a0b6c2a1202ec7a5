//! The autoscaler's events, in `berth why` and at its route.

use std::path::Path;

use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::{Cluster, berth, eventually, run};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn why_shows_the_autoscalers_events_to_whoever_may_read_them() {
    let cluster = Cluster::start(Contents::Sample).await;
    // Another scheduler's pod, so that only this test writes events about it.
    let spec = json!({ "schedulerName": "none", "nodeSelector": { "rack": "none" }, "containers": [{ "name": "main", "image": "app" }] });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "stuck" }, "spec": spec });
    cluster.kubectl(&["create", "-f", "-"], &pod.to_string()).await;
    let uid = cluster.get("pod stuck").await["metadata"]["uid"].take();
    let events = [
        (1, "cluster-autoscaler", "NotTriggerScaleUp", &uid),
        (2, "karpenter", "FailedScheduling", &uid),
        (3, "default-scheduler", "FailedScheduling", &uid),
        (4, "cluster-autoscaler", "TriggeredScaleUp", &json!("an-earlier-pod")),
    ];
    let events = events.map(|(minute, source, reason, uid)| {
        json!({
            "apiVersion": "v1", "kind": "Event", "metadata": { "name": format!("stuck.{minute}") },
            "involvedObject": { "kind": "Pod", "namespace": "default", "name": "stuck", "uid": uid },
            "source": { "component": source }, "reason": reason, "message": format!("said by {source}"),
            "count": minute, "lastTimestamp": format!("2026-01-01T00:0{minute}:00Z"),
        })
    });
    cluster.kubectl(&["create", "-f", "-"], &events.map(|event| event.to_string()).concat()).await;
    let why = async |kubeconfig: &Path, flags: &[&str]| {
        run(berth().env("KUBECONFIG", kubeconfig).args(["why", "stuck"]).args(flags), "").await
    };
    let admin = cluster.sandbox.kubeconfig();

    let text = why(&admin, &[]).await;
    let expected = "
The autoscaler's events, the newest first
  FailedScheduling from karpenter at 2026-01-01T00:02:00Z, 2 times
    said by karpenter
  NotTriggerScaleUp from cluster-autoscaler at 2026-01-01T00:01:00Z
    said by cluster-autoscaler
";
    assert!(text.code == 1 && text.stdout.ends_with(expected), "{}", text.stdout);

    let live: Value = serde_json::from_str(&why(&admin, &["-o", "json"]).await.stdout).unwrap();
    assert_eq!(json!([live["verdict"], live["autoscalerEvents"][0]["source"]]), json!(["unschedulable", "karpenter"]));
    let server = cluster.serve().await;
    let routed = eventually("the server knows the pod", async || {
        Some(server.get("/api/v1/namespaces/default/pods/stuck/why").await).filter(|reply| reply.status == 200)
    });
    let routed = routed.await.body;
    assert_eq!([&routed["summary"], &routed["autoscalerEvents"]], [&live["summary"], &live["autoscalerEvents"]]);
    server.get("/api/v1/namespaces/default/pods/nobody/why").await.fails(404, &["Pod nobody"]);

    let file = cluster.dir.path().join("cluster.json");
    std::fs::write(&file, cluster.get("nodes,pods,events").await.to_string()).unwrap();
    let offline = why(&admin, &["--cluster", file.to_str().unwrap()]).await.stdout;
    assert!(offline.ends_with(expected), "{offline}");

    let rules = json!([{ "apiGroups": [""], "resources": ["nodes", "pods", "namespaces", "configmaps"], "verbs": ["list", "watch"] }]);
    let blind = why(&cluster.account("blind", rules).await, &[]).await;
    let is_told =
        blind.stdout.contains("The autoscaler's events could not be read") && !blind.stdout.contains("said by");
    assert!(is_told, "{}{}", blind.stdout, blind.stderr);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn why_says_what_keeps_a_controller_from_making_a_pod() {
    let cluster = Cluster::start(Contents::Sample).await;
    let spec = json!({ "serviceAccountName": "absent", "containers": [{ "name": "main", "image": "app" }] });
    let labels = json!({ "app": "podless" });
    let spec = json!({ "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": spec } });
    let deployment =
        json!({ "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": "podless" }, "spec": spec });
    cluster.kubectl(&["create", "-f", "-"], &deployment.to_string()).await;
    let why =
        async |target| run(berth().env("KUBECONFIG", cluster.sandbox.kubeconfig()).args(["why", target]), "").await;

    let told = eventually("the ReplicaSet has failed", async || {
        Some(why("deploy/podless").await.stderr).filter(|said| said.contains("its controller cannot make one"))
    });
    assert!(told.await.contains(r#"serviceaccount "absent" not found"#));
    let other = why("deploy/other").await;
    assert!(other.code == 2 && !other.stderr.contains("absent"), "{}", other.stderr);
}
