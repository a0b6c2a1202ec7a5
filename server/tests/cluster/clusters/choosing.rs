use futures::future::join_all;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::{DEFAULT, command, job, jobs, pair, ranks, serve};
use crate::{
    faults::{
        proxy::{Mischief, Proxy, is_write},
        signal,
    },
    support::Server,
};

async fn submit(server: &Server, job: &Value) -> String {
    let output = command(server, "submit -f - --on auto", job).await;
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    output.stdout
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn auto_goes_to_the_room_to_the_volume_and_around_a_paused_cluster() {
    let (west, east) = pair(4, 16).await;
    let server =
        serve(&west, &west.sandbox.kubeconfig(), json!({ "kubeconfig": east.sandbox.kubeconfig() }), &[]).await;

    let equal = ranks(&server, &job("small", 1), "west fits, east fits").await;
    assert!(equal[1]["reason"].as_str().unwrap().contains("west comes first"), "{equal}");
    assert!(submit(&server, &job("large", 8)).await.contains(" on east"));
    east.bound_pods("job-name=large", 1).await;

    let claim = json!({
        "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": { "name": "data" },
        "spec": { "accessModes": ["ReadWriteOnce"], "storageClassName": "", "resources": { "requests": { "storage": "1Gi" } } },
    });
    let volume = json!({
        "apiVersion": "v1", "kind": "PersistentVolume", "metadata": { "name": "data" },
        "spec": { "accessModes": ["ReadWriteOnce"], "capacity": { "storage": "1Gi" }, "hostPath": { "path": "/data" } },
    });
    east.kubectl(&["create", "-f", "-"], &format!("{volume}{claim}")).await;
    let mut reader = job("reader", 1);
    reader["spec"]["template"]["spec"]["volumes"] =
        json!([{ "name": "data", "persistentVolumeClaim": { "claimName": "data" } }]);
    let said = submit_once_known(&server, &reader).await;
    assert!(said.contains("It lacks the volume data, which east has."), "{said}");

    signal(west.sandbox.api_server_id(), Signal::STOP);
    let said = submit(&server, &job("meanwhile", 1)).await;
    signal(west.sandbox.api_server_id(), Signal::CONT);
    assert!(said.contains("last heard from it") && said.contains(" on east"), "{said}");

    ranks(&server, &job("small", 1), "west fits, east fits").await;
    let plan = server.post(&format!("{DEFAULT}/workloads"), &job("plain", 1)).await.ok();
    assert_eq!(plan["cluster"], "west", "a request that names no cluster means the first");
    assert_eq!(
        (jobs(&west).await.join(" "), jobs(&east).await.join(" ")),
        ("plain".into(), "large meanwhile reader".into())
    );
    west.bound_pods("job-name=plain", 1).await;
    let listed = command(&server, "ls", &Value::Null).await.stdout;
    let has_row = |name, cluster| listed.lines().any(|row| row.split_whitespace().take(2).eq([name, cluster]));
    assert!(has_row("large", "east") && has_row("plain", "west"), "{listed}");
}

async fn submit_once_known(server: &Server, job: &Value) -> String {
    crate::support::eventually("east would start it", async || {
        let best = server.post(&format!("{DEFAULT}/placements"), job).await.ok()["items"][0].take();
        (best["cluster"] == "east" && best["verdict"] == "fits").then_some(())
    })
    .await;
    submit(server, job).await
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn twenty_launches_at_once_give_a_cluster_no_more_than_it_has_room_for() {
    let (west, east) = pair(5, 20).await;
    let server =
        serve(&west, &west.sandbox.kubeconfig(), json!({ "kubeconfig": east.sandbox.kubeconfig() }), &[]).await;
    ranks(&server, &job("probe", 1), "west fits, east fits").await;

    let path = format!("{DEFAULT}/workloads?cluster=auto");
    join_all((0..20).map(async |number| server.post(&path, &job(&format!("burst-{number}"), 1)).await.ok())).await;
    let counts = (jobs(&west).await.len(), jobs(&east).await.len());
    assert!(matches!(counts, (1..=5, _)) && counts.0 + counts.1 == 20, "{counts:?}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_submission_whose_outcome_is_unknown_goes_to_no_other_cluster() {
    let (west, east) = pair(1, 8).await;
    let proxy = Proxy::before(&west.sandbox.kubeconfig()).await;
    let server = serve(&west, &proxy.kubeconfig(), json!({ "kubeconfig": east.sandbox.kubeconfig() }), &[]).await;
    ranks(&server, &job("once", 1), "west fits, east fits").await;

    let path = format!("{DEFAULT}/workloads?cluster=auto");
    proxy.meddle(Mischief::LoseReply, is_write);
    server.post(&path, &job("once", 1)).await.fails(504, &["Job once on west", "may or may not"]);
    proxy.relent();
    // The first try has filled west, so east is now the better place for anything else.
    ranks(&server, &job("other", 1), "east fits, west waits").await;
    server.post(&path, &job("once", 1)).await;
    assert_eq!((jobs(&west).await, jobs(&east).await), (vec!["once".to_owned()], vec![]));
}
