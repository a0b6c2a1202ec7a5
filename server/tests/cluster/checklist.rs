//! The first steps that the overview shows a new admin.

use berth_sandbox::Contents;
use serde_json::json;

use crate::support::{Cluster, eventually};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_checklist_follows_what_is_done_and_then_goes() {
    let cluster = Cluster::start(Contents::Bare).await;
    let server = cluster.serve().await;
    let has_left = async |steps: usize| {
        let is_so = async || {
            let page = server.get("/ns/default/overview").await.body.to_string();
            (page.matches("to do").count() == steps && page.contains("Set up Berth") == (steps > 0)).then_some(())
        };
        eventually(&format!("{steps} steps are left"), is_so).await;
    };
    has_left(3).await;
    let template = json!({ "name": "small", "resources": { "cpu": 1, "memory": "1Gi" } });
    server.post("/api/v1/namespaces/default/templates", &template).await.ok();
    has_left(2).await;
    let pod = json!({ "restartPolicy": "Never", "containers": [{ "name": "c", "image": "i" }] });
    let job = json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "first" }, "spec": { "template": { "spec": pod } } });
    server.post("/api/v1/namespaces/default/workloads?force=true", &job).await.ok();
    has_left(0).await;
}
