//! A cluster that is away, lacks Ray, or denies a permission.

use berth_sandbox::Contents;
use serde_json::json;

use crate::support::{Cluster, Server, cluster_request, eventually};

#[tokio::test]
async fn an_unreachable_cluster_is_named_and_berth_stays_up() {
    let server = Server::without_cluster().await;
    server.get("/apis/v1/compute_templates").await.fails(503, &["cannot be reached", "refused"]);
    server.get("/ns/default/launch").await.fails(503, &["The cluster cannot be reached", "kubectl get nodes"]);
    assert_eq!((server.get("/healthz").await.status, server.get("/readyz").await.status), (200, 503));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_missing_ray_definition_or_permission_is_named_with_the_next_step() {
    let cluster = Cluster::start(Contents::Bare).await;
    let server = cluster.serve().await;
    let template = json!({ "name": "small", "namespace": "default", "cpu": 1, "memory": 1 });
    server.post("/apis/v1/namespaces/default/compute_templates", &template).await.ok();
    let request = cluster_request("default", "train", "small");
    server.post("/apis/v1/namespaces/default/clusters", &request).await.fails(501, &["RayCluster"]);
    assert!(server.get("/ns/default/launch").await.body.as_str().unwrap().contains("Home volume"));
    let page = server.get("/ns/default/launch?kind=ray-cluster").await.body;
    assert!(page.as_str().unwrap().contains("Install the KubeRay operator"), "{page}");

    let reader = json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch"] }]);
    let server = Server::start(&cluster.account("reader", reader).await).await;
    eventually("the reader's Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    server
        .delete("/apis/v1/namespaces/default/compute_templates/small")
        .await
        .fails(403, &["cannot delete", "configmaps"]);

    let server = Server::start(&cluster.account("nobody", json!([])).await).await;
    server.get("/ns/default/templates").await.fails(403, &["Not allowed", "Ask a cluster admin"]);
}
