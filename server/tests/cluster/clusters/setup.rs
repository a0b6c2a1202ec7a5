use berth_sandbox::Contents;
use serde_json::json;

use super::{DEFAULT, job, list, pair, ranks, serve};
use crate::support::{Cluster, berth, run};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn two_names_for_one_cluster_and_a_misspelt_field_are_refused() {
    let west = Cluster::start(Contents::Bare).await;
    let kubeconfig = west.sandbox.kubeconfig();
    for (command, entry, words) in [
        ("serve", json!({ "kubeconfig": kubeconfig }), "west and east are the same cluster"),
        ("doctor", json!({ "kubeconfig": kubeconfig }), "west and east are the same cluster"),
        ("serve", json!({ "kubeconfig": kubeconfig, "passtoken": true }), "unknown field `passtoken`"),
    ] {
        let mut berth = berth();
        berth.args([command, "--listen", "127.0.0.1:0", "--cluster-name", "west", "--clusters", &list(&west, entry)]);
        let output = run(berth.arg("--kubeconfig").arg(&kubeconfig).env("XDG_DATA_HOME", west.dir.path()), "").await;
        let said = output.stdout + &output.stderr;
        assert!(output.code != 0 && said.contains(words), "{command}: {said}");
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn history_stays_with_its_cluster_when_the_clusters_change_places_and_names() {
    let (one, other) = pair(1, 1).await;
    let url = format!("sqlite://{}/kept.db", one.dir.path().display());
    let start = async |first: &Cluster, second: &Cluster| {
        let entry = json!({ "kubeconfig": second.sandbox.kubeconfig() });
        let server = serve(first, &first.sandbox.kubeconfig(), entry, &[("BERTH_DATABASE", &url)]).await;
        ranks(&server, &job("probe", 0), "west fits, east fits").await;
        server
    };
    start(&one, &other).await.post(&format!("{DEFAULT}/workloads"), &job("made", 1)).await.ok();

    let server = start(&other, &one).await;
    assert_eq!(server.get(&format!("{DEFAULT}/history")).await.ok()["items"], json!([]));
    assert_eq!(server.get(&format!("{DEFAULT}/history?cluster=east")).await.ok()["items"][0]["name"], "made");
}
