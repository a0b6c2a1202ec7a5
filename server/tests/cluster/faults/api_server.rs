//! The API server is killed, or goes silent.

use rustix::process::Signal;

use super::{add_node, cluster, jobs, sees, serve, signal, submit, warns};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn forecasts_go_on_marked_as_stale_while_the_api_server_is_dead_or_silent() {
    let mut cluster = cluster().await;
    let server = serve(&cluster.sandbox.kubeconfig(), &[]).await;
    submit(&server, "before").await.ok();

    cluster.sandbox.kill_api_server().await;
    warns(&server, "Connection refused").await;
    submit(&server, "during").await.fails(503, &["The cluster cannot be reached"]);
    assert_eq!(server.get("/readyz").await.status, 200, "a replica that can still forecast stays in its Service");
    cluster.sandbox.start_api_server().await.unwrap();
    add_node(&cluster, "second").await;
    sees(&server, "second").await;

    signal(cluster.sandbox.api_server_id(), Signal::STOP);
    warns(&server, "no answer within").await;
    signal(cluster.sandbox.api_server_id(), Signal::CONT);
    add_node(&cluster, "third").await;
    sees(&server, "third").await;

    submit(&server, "after").await.ok();
    assert_eq!(jobs(&cluster, "").await, ["after", "before"]);
}
