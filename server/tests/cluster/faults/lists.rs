//! The list of workloads, which comes from watches.

use serde_json::json;

use super::{
    cluster, job,
    proxy::{Mischief, Proxy},
    serve,
};
use crate::support::{Server, eventually};

async fn shows(server: &Server, present: &[&str], absent: &[&str]) {
    let is_right = async || {
        let page = server.get("/ns/default/workloads").await.ok().to_string();
        let has = |words: &&str| page.contains(words);
        (present.iter().all(has) && !absent.iter().any(has)).then_some(())
    };
    eventually(&format!("the list has {present:?} and not {absent:?}"), is_right).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_refresh_asks_the_api_server_for_no_workload() {
    let cluster = cluster().await;
    let proxy = Proxy::before(&cluster.sandbox.kubeconfig()).await;
    let server = serve(&proxy.kubeconfig(), &[]).await;
    cluster.kubectl(&["create", "-f", "-"], &job("early", "first").to_string()).await;
    shows(&server, &["Job early", "0 of 1 pod running"], &[]).await;

    // Watches ask for the whole cluster, and a page for its namespace.
    proxy.meddle(Mischief::LoseRequest, |line| line.starts_with("GET") && line.contains("/namespaces/default/"));
    let mut later = job("later", "first");
    later["spec"]["suspend"] = json!(true);
    cluster.kubectl(&["create", "-f", "-"], &later.to_string()).await;
    cluster.run("delete job early").await;
    shows(&server, &["Job later", "stopped"], &["Job early"]).await;

    cluster.run("create serviceaccount trainer").await;
    let owner = json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "name": "big", "uid": "1", "controller": true });
    let spec = json!({ "serviceAccountName": "trainer", "containers": [{ "name": "c", "image": "i" }] });
    let metadata = json!({ "name": "big-master-0", "ownerReferences": [owner] });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec });
    cluster.kubectl(&["create", "-f", "-"], &pod.to_string()).await;
    shows(&server, &["Workflow big", "big-master-0"], &["workloads/Workflow"]).await;
    let bare = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "alone" }, "spec": spec });
    cluster.kubectl(&["create", "-f", "-"], &bare.to_string()).await;
    shows(&server, &["Pod alone"], &["Pod big-master-0"]).await;
    assert_eq!(["jobs", "pods", "daemonsets"].map(|kind| proxy.open_watches(kind)), [1; 3]);
    assert_eq!(proxy.count(Mischief::LoseRequest), 0);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn while_a_watch_is_broken_the_list_is_read_from_the_api_server() {
    let cluster = cluster().await;
    let proxy = Proxy::before(&cluster.sandbox.kubeconfig()).await;
    let server = serve(&proxy.kubeconfig(), &[]).await;
    shows(&server, &["No workloads"], &[]).await;

    eventually("Jobs are watched", async || (proxy.open_watches("jobs") > 0).then_some(())).await;
    proxy.meddle(Mischief::LoseRequest, |line| line.contains("/batch/v1/jobs"));
    proxy.end_watches();
    proxy.has_done(Mischief::LoseRequest).await;
    cluster.kubectl(&["create", "-f", "-"], &job("unseen", "first").to_string()).await;
    shows(&server, &["Job unseen"], &[]).await;
}
