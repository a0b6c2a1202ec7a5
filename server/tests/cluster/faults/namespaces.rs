//! A namespace comes and goes, faster than the watches tell.

use serde_json::{Value, json};

use super::{
    cluster, postgres,
    proxy::{Mischief, Proxy},
    serve,
};
use crate::support::Server;

const TEAM: &str = "/api/v1/namespaces/team";

async fn written(server: &Server) -> Vec<Value> {
    let history = server.get(&format!("{TEAM}/history")).await.ok();
    history["items"].as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane and PostgreSQL; run scripts/test"]
async fn a_namespace_that_is_made_again_has_none_of_the_old_ones_history() {
    let (cluster, database) = (cluster().await, postgres::Server::start());
    let proxy = Proxy::before(&cluster.sandbox.kubeconfig()).await;
    for variables in [&[][..], &[("BERTH_DATABASE", &*database.url(postgres::PASSWORD))]] {
        let server = serve(&proxy.kubeconfig(), variables).await;
        let file = json!({ "kind": "List", "items": [
            { "apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": { "name": "early" } },
            { "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "team" } },
            { "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "late" } },
        ]});
        server.post(&format!("{TEAM}/workloads"), &file).await.ok();
        assert_eq!(written(&server).await, ["late", "team", "early"], "a file may make its own namespace");
        let save = async |name: &str| {
            let template = json!({ "name": name, "resources": { "cpu": "1", "memory": "1Gi" } });
            server.post(&format!("{TEAM}/templates"), &template).await.ok()
        };
        save("old").await;
        assert!(server.delete(&format!("{TEAM}/templates/old")).await.status < 300);
        let deletion = server.get(&format!("{TEAM}/history")).await.ok()["items"][0]["id"].take();
        let revisions = async || server.get(&format!("{TEAM}/templates/old/revisions")).await.ok()["items"].take();
        let revision = revisions().await[0]["revision"].take();

        proxy.meddle(Mischief::HoldRequest, |line| line.contains("/namespaces?"));
        proxy.end_watches();
        proxy.has_done(Mischief::HoldRequest).await;
        cluster.drop_namespace("team").await;
        assert_eq!(written(&server).await.len(), 5, "an admin can still tell what happened in it");
        cluster.run("create namespace team").await;
        assert_eq!(written(&server).await, [""; 0]);
        assert_eq!(server.get(&format!("{TEAM}/history/export")).await.ok(), json!([]));
        assert_eq!(revisions().await, json!([]));
        server.post(&format!("{TEAM}/history/{deletion}/rollback"), &json!({})).await.fails(404, &["Entry"]);
        let restore = format!("{TEAM}/templates/old/revisions/{}/restore", revision.as_str().unwrap());
        server.post(&restore, &json!({})).await.fails(404, &["Revision"]);
        save("new").await;
        proxy.relent();
        assert_eq!(written(&server).await, ["new"]);

        cluster.run("delete -n team priorityclass/early configmap/late configmap/new").await;
        cluster.drop_namespace("team").await;
    }
}
