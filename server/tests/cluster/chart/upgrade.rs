//! The chart of 0.1 with that release's data in it, upgraded as the changelog says.

use std::{fs, path::Path};

use berth_sandbox::Contents;
use serde_json::{Value, json};

use super::{CHART, HOME, helm, pod::Pod};
use crate::support::{Cluster, berth, run};

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1");

#[tokio::test]
#[ignore = "needs a control plane and Helm; run scripts/test"]
async fn an_upgrade_from_the_first_release_keeps_its_volume_its_objects_and_its_history() {
    let (cluster, release) = (Cluster::start(Contents::Bare).await, Path::new(RELEASE));
    cluster.run(&format!("create namespace {HOME}")).await;
    helm(&cluster, &["install", "berth", &format!("{RELEASE}/chart.tgz")]).await;
    for kind in ["namespace", "template", "rule", "pool"] {
        cluster.run(&format!("apply --server-side -f {RELEASE}/{kind}.yaml")).await;
    }
    cluster.run(&format!("create serviceaccount admin -n {HOME}")).await;
    cluster
        .run(&format!("create clusterrolebinding admin --clusterrole berth-admin --serviceaccount {HOME}:admin"))
        .await;
    let storage = async || {
        let spec = cluster.get(&format!("deployment berth -n {HOME}")).await["spec"]["template"]["spec"].take();
        let claim = spec["volumes"][0]["persistentVolumeClaim"]["claimName"].as_str().unwrap().to_owned();
        let mut variables = spec["containers"][0]["env"].as_array().unwrap().iter();
        let url = &variables.find(|variable| variable["name"] == "BERTH_DATABASE").unwrap()["value"];
        let uid = cluster.get(&format!("pvc {claim} -n {HOME}")).await["metadata"]["uid"].take();
        (url.as_str().unwrap().trim_start_matches("sqlite://").to_owned(), uid)
    };
    let before = storage().await;

    let definitions = run(berth().arg("crds"), "").await.stdout;
    cluster.kubectl(&["apply", "--server-side", "--force-conflicts", "-f", "-"], &definitions).await;
    helm(&cluster, &["upgrade", "berth", CHART, "--reset-then-reuse-values"]).await;
    assert_eq!(storage().await, before);

    let mut pod = Pod::start_with(&cluster, &[(&before.0, &release.join("sqlite.db"))]).await;
    pod.sign_in(cluster.run(&format!("create token admin -n {HOME}")).await.trim()).await;
    let replies: Value = serde_json::from_slice(&fs::read(release.join("sqlite.json")).unwrap()).unwrap();
    for (route, then) in replies.as_object().unwrap() {
        let times =
            |reply: &Value| json!(reply["items"].as_array().unwrap().iter().map(|it| &it["at"]).collect::<Vec<_>>());
        assert!(times(then)[0].is_string(), "{route}");
        assert_eq!(times(&pod.get(route).await.ok()), times(then), "{route}");
    }
    for route in ["namespaces/kept/templates/full", "namespaces/kept/policy", "rules/kept", "pools/kept"] {
        pod.get(&format!("/api/v1/{route}")).await.ok();
    }
    let findings = pod.doctor().await.to_string();
    assert!(!findings.contains(r#""failed""#), "{findings}");
}
