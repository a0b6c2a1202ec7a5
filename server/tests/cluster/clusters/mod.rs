//! One Berth on two real control planes: `west` is the first, and `east` the second.

mod choosing;
mod rights;
mod setup;

use std::path::Path;

use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::{Cluster, Output, Server, berth, eventually, run};

const DEFAULT: &str = "/api/v1/namespaces/default";

/// Each has one node with so many CPUs.
async fn pair(west: u32, east: u32) -> (Cluster, Cluster) {
    let start = async |name: &str, cpus: u32| {
        let cluster = Cluster::start(Contents::Empty).await;
        let labels = json!({ "kubernetes.io/os": "linux", "berth.dev/simulated": "true" });
        let node = json!({
            "apiVersion": "v1", "kind": "Node", "metadata": { "name": format!("{name}-1"), "labels": labels },
            "status": { "allocatable": { "cpu": cpus.to_string(), "memory": "64Gi", "pods": "99" } },
        });
        cluster.kubectl(&["create", "-f", "-"], &node.to_string()).await;
        cluster
    };
    tokio::join!(start("west", west), start("east", east))
}

/// `east` is its entry in the list of clusters, but for the name.
pub async fn serve(west: &Cluster, kubeconfig: &Path, east: Value, variables: &[(&str, &str)]) -> Server {
    let list = list(west, east);
    let own = [("BERTH_CLUSTER_NAME", "west"), ("BERTH_CLUSTERS", &list)];
    let server = Server::start_with(kubeconfig, &[&own, variables].concat()).await;
    eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    server
}

fn list(west: &Cluster, mut east: Value) -> String {
    east["name"] = "east".into();
    let path = west.dir.path().join("clusters.json");
    std::fs::write(&path, json!({ "clusters": [east] }).to_string()).unwrap();
    path.display().to_string()
}

fn job(name: &str, cpus: u32) -> Value {
    let container = json!({ "name": "main", "image": "app", "resources": { "requests": { "cpu": cpus.to_string() } } });
    let pod = json!({ "restartPolicy": "Never", "containers": [container] });
    json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": name }, "spec": { "template": { "spec": pod } } })
}

async fn jobs(cluster: &Cluster) -> Vec<String> {
    let names = cluster.run("get jobs -o jsonpath={.items[*].metadata.name}").await;
    names.split_whitespace().map(str::to_owned).collect()
}

/// Waits until the clusters rank so for a Job, as in `east fits, west unknown`.
async fn ranks(server: &Server, job: &Value, expected: &str) -> Value {
    eventually(&format!("the ranking is {expected}"), async || {
        let items = server.post(&format!("{DEFAULT}/placements"), job).await.body["items"].take();
        let each = items.as_array()?.iter().map(|it| format!("{} {}", it["cluster"], it["verdict"]).replace('"', ""));
        (each.collect::<Vec<_>>().join(", ") == expected).then_some(items)
    })
    .await
}

async fn command(server: &Server, line: &str, input: &Value) -> Output {
    run(berth().args(line.split(' ')).args(["-n", "default"]).env("BERTH_SERVER", &server.url), &input.to_string())
        .await
}
