//! A kind that an admin declares while Berth runs, and one of Berth's own that is installed meanwhile.

use berth_sandbox::Contents;
use berth_workloads::documents;
use serde_json::{Value, json};

use crate::support::{Cluster, Server, berth, eventually, run};

pub const DEFINITION: &str = include_str!("../../../examples/simulation/definition.yaml");
pub const KIND: &str = include_str!("../../../examples/simulation/kind.yaml");
const WORKLOADS: &str = "/api/v1/namespaces/default/workloads";

pub async fn install(cluster: &Cluster, definition: &str) {
    let name = cluster.kubectl(&["apply", "-o", "name", "-f", "-"], definition).await;
    cluster.run(&format!("wait --for condition=Established {}", name.trim())).await;
}

pub fn tides() -> Value {
    documents::read(include_str!("../../../examples/simulation/tides.yaml")).unwrap().remove(0).value
}

async fn is_ready(cluster: &Cluster, status: &str, words: &str) {
    let is_so = async || {
        let condition = cluster.get("workloadkind simulations.example.com").await["status"]["conditions"][0].take();
        (condition["status"] == status && condition["message"].as_str()?.contains(words)).then_some(())
    };
    eventually(&format!("Ready is {status}"), is_so).await;
}

async fn lists(server: &Server, present: &[&str], absent: &[&str]) {
    let is_so = async || {
        let page = server.get("/ns/default/workloads").await.ok().to_string();
        let has = |words: &&str| page.contains(words);
        (present.iter().all(has) && !absent.iter().any(has)).then_some(())
    };
    eventually(&format!("the list has {present:?} and not {absent:?}"), is_so).await;
}

#[test]
fn the_manual_shows_the_example_in_under_twenty_lines() {
    assert!(include_str!("../../../docs/kinds.md").contains(KIND) && KIND.lines().count() < 20);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_declared_kind_is_placed_listed_and_explained_with_no_restart() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let apply = async |text: &str| cluster.kubectl(&["apply", "-f", "-"], text).await;
    lists(&server, &[], &["Simulation"]).await;

    apply(&KIND.replace("* 2", "*")).await;
    is_ready(&cluster, "False", "spec.podSets[0].count: it is not CEL").await;
    install(&cluster, DEFINITION).await;
    let unread = server.post(&format!("{WORKLOADS}?dryRun=true"), &tides()).await.body.to_string();
    assert!(unread.contains("The WorkloadKind simulations.example.com is wrong"), "{unread}");

    apply(KIND).await;
    is_ready(&cluster, "True", "").await;
    let mut manifest = tides();
    manifest["spec"]["shard"]["metadata"] = json!({ "annotations": { "berth.dev/template": "small" } });
    let submit = async || Some(server.post(&format!("{WORKLOADS}?dryRun=true"), &manifest).await.body);
    eventually("it is forecast", async || submit().await?.to_string().contains(r#""fits""#).then_some(())).await;
    server.post(WORKLOADS, &manifest).await.ok();
    let stored = cluster.get("simulation tides").await;
    assert!(stored["spec"]["shard"]["spec"]["containers"][0]["resources"]["requests"]["cpu"].is_string(), "{stored}");
    lists(&server, &["Simulation tides", "0 of 2 pods running"], &[]).await;
    let plan = server.post(&format!("{WORKLOADS}?dryRun=true"), &manifest).await.ok().to_string();
    assert!(plan.contains("unchanged"), "{plan}");

    // No operator runs, so the test makes a pod as one would.
    let owner = json!({ "apiVersion": "example.com/v1", "kind": "Simulation", "name": "tides", "uid": stored["metadata"]["uid"], "controller": true });
    let metadata =
        json!({ "name": "tides-0", "labels": { "example.com/simulation": "tides" }, "ownerReferences": [owner] });
    let spec = json!({ "nodeSelector": { "pool": "none" }, "containers": [{ "name": "main", "image": "i" }] });
    apply(&json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec }).to_string()).await;
    let why =
        run(berth().args(["why", "simulation/tides", "--kubeconfig"]).arg(cluster.sandbox.kubeconfig()), "").await;
    assert!(why.stdout.contains("tides-0") && why.stdout.contains("pool"), "{}{}", why.stdout, why.stderr);

    server.post(&format!("{WORKLOADS}/Simulation/tides/scale?replicas=2"), &Value::Null).await.ok();
    lists(&server, &["tides-0"], &["Pod tides-0"]).await;
    assert_eq!(server.get(&format!("{WORKLOADS}/Simulation/tides")).await.ok()["podSets"][0]["wanted"], 4);
    cluster.run(r#"patch simulation tides --subresource=status --type=merge -p {"status":{"phase":"Done"}}"#).await;
    lists(&server, &["finished"], &[]).await;
    apply(&KIND.replace("status.phase == 'Done'", "status.stage == 'Over'")).await;
    lists(&server, &["Simulation tides"], &["finished"]).await;
    let history = server.get("/api/v1/namespaces/default/history?kind=Simulation").await.ok();
    assert_eq!(history["items"].as_array().unwrap().len(), 2);

    cluster.run("delete workloadkind simulations.example.com").await;
    lists(&server, &["Berth does not know this kind"], &["workloads/Simulation"]).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn kinds_that_are_installed_later_are_found_under_their_own_names_and_versions() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    lists(&server, &[], &["twin"]).await;
    for (group, version, kind) in [("batch.volcano.sh", "v1alpha1", "Job"), ("kubeflow.org", "v1", "MPIJob")] {
        let definition = DEFINITION.replace("example.com", group).replace("name: v1", &format!("name: {version}"));
        install(&cluster, &definition.replace("Simulation", kind).replace("simulation", &kind.to_lowercase())).await;
    }
    let template = json!({ "spec": { "restartPolicy": "Never", "containers": [{ "name": "c", "image": "i" }] } });
    let twins = [
        ("batch/v1", "Job", "Job", json!({ "template": template })),
        (
            "batch.volcano.sh/v1alpha1",
            "Job",
            "Job.batch.volcano.sh",
            json!({ "tasks": [{ "name": "a", "replicas": 1, "template": template }] }),
        ),
        ("kubeflow.org/v1", "MPIJob", "MPIJob", json!({ "mpiReplicaSpecs": { "Launcher": { "template": template } } })),
    ];
    for (version, kind, name, spec) in &twins {
        let manifest = json!({ "apiVersion": version, "kind": kind, "metadata": { "name": "twin" }, "spec": spec });
        server.post(WORKLOADS, &manifest).await.ok();
        lists(&server, &[&format!("workloads/{name}/twin")], &[]).await;
    }
    for (_, _, name, _) in &twins[1..] {
        server.get(&format!("/ns/default/workloads/{name}/twin")).await.ok();
        server.delete(&format!("{WORKLOADS}/{name}/twin")).await.ok();
        lists(&server, &["workloads/Job/twin"], &[&format!("workloads/{name}/twin")]).await;
    }
}
