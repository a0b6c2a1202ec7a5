//! Every entry point says when there is no telling how a write ended.

use std::time::Duration;

use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;

use super::{
    DEFAULT, cluster, job, outcomes,
    proxy::{Mischief, Proxy, is_write},
    serve, signal,
};
use crate::support::{berth, run, send};

const DOUBT: &str = "may or may not have been written";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_write_whose_outcome_is_unknown_says_so_through_every_entry_point() {
    let cluster = cluster().await;
    let proxy = Proxy::before(&cluster.sandbox.kubeconfig()).await;
    let url = format!("sqlite://{}/berth.db", cluster.dir.path().display());
    let mut server = serve(&proxy.kubeconfig(), &[("BERTH_DATABASE", &url)]).await;
    let template = |name: &str| json!({ "name": name, "namespace": "default", "cpu": 1, "memory": 1 });
    let (kuberay, workloads) = ("/apis/v1/namespaces/default/compute_templates", format!("{DEFAULT}/workloads"));
    let file = |names: [&str; 2]| json!({ "kind": "List", "items": names.map(|name| job(name, "first")) });
    server.post(kuberay, &template("kept")).await.ok();

    proxy.meddle(Mischief::LoseReply, |line| is_write(line) && !line.contains("sure"));
    // The page cannot show the template afterwards.
    let press = async |plan: &str| {
        let form = [("call", format!("delete_template?namespace=default&name=kept&plan={plan}"))];
        send(server.request(Method::POST, "/ns/default/templates/kept").form(&form)).await
    };
    let question = press("").await.body;
    let plan = question.as_str().unwrap().split("&amp;plan=").nth(1).unwrap().split('"').next().unwrap();
    press(plan).await.fails(504, &["kept", DOUBT]);
    let reply = server.post(kuberay, &template("lost")).await;
    reply.fails(504, &[DOUBT]);
    assert_eq!(reply.body["code"], 4);
    let reply = server.post(&workloads, &file(["sure-1", "lost-1"])).await;
    reply.fails(504, &["Job lost-1", DOUBT, "Job sure-1"]);
    assert_eq!(reply.body["problem"], "unconfirmed");
    let mut submit = berth();
    submit.args(["submit", "-f", "-", "--database", &url, "--kubeconfig"]).arg(proxy.kubeconfig());
    let output = run(&mut submit, &file(["sure-2", "lost-2"]).to_string()).await;
    assert!(output.code == 2 && output.stderr.contains(DOUBT) && output.stderr.contains("sure-2"), "{}", output.stderr);
    assert_eq!(outcomes(&server, "lost").await, ["started"; 3]);
    proxy.relent();

    // The second write begins so late in a stop that the process ends before the write's own time is up.
    proxy.meddle(Mischief::HoldRequest, is_write);
    let stop = async {
        proxy.has_done(Mischief::HoldRequest).await;
        signal(server.process.id(), Signal::TERM);
        tokio::time::sleep(Duration::from_secs(12)).await;
        proxy.relent();
        proxy.meddle(Mischief::HoldRequest, |line| is_write(line) && line.contains("last-2"));
    };
    let last = file(["last-1", "last-2"]);
    tokio::join!(server.post(&workloads, &last), stop).0.fails(504, &["Job last-2", DOUBT, "had to stop"]);
    assert!(server.process.wait().await.unwrap().success());
}
