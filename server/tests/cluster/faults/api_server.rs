//! The API server is killed, or goes silent.

use rustix::process::Signal;

use super::{DEFAULT, add_node, cluster, jobs, outcomes, sees, serve, signal, submit, warns};
use crate::support::Server;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn forecasts_go_on_marked_as_stale_while_the_api_server_is_dead_or_silent() {
    let mut cluster = cluster().await;
    let server = serve(&cluster.sandbox.kubeconfig(), &[]).await;
    submit(&server, "before").await.ok();
    assert_marks(&server, false).await;

    cluster.sandbox.kill_api_server().await;
    warns(&server, "Connection refused").await;
    assert_marks(&server, true).await;
    assert_eq!(outcomes(&server, "before").await, ["succeeded"], "whoever runs Berth can still read its history");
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

async fn assert_marks(server: &Server, is_stale: bool) {
    let own = ["overview", "fleet", "reach", "what-if?remove=first", "fleet?template=none"];
    let others = ["/api/v1/pools", "/api/v1/workloads-on?nodes=first"].map(str::to_owned);
    for route in own.map(|route| format!("{DEFAULT}/{route}")).into_iter().chain(others) {
        let reply = server.get(&route).await;
        let header = reply.headers.get("warning").map(|text| text.to_str().unwrap());
        let marks = [header.filter(|text| text.starts_with("110 ")), reply.body["stale"].as_str()];
        assert_eq!(marks.map(|mark| mark.is_some_and(|why| why.contains("out of date"))), [is_stale; 2], "{route}");
    }
    for page in ["overview", "fleet", "reach", "what-if?remove=first", "pools", "workloads-on?nodes=first"] {
        let page = server.get(&format!("/ns/default/{page}")).await.ok().to_string();
        let notice = page.split("id=\\\"notice").nth(1).unwrap().split("</div>").next().unwrap();
        assert_eq!(notice.contains("may be out of date"), is_stale, "{notice}");
    }
}
