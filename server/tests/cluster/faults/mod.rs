//! Faults, on real processes. The scenes of one test share a control plane.

mod api_server;
mod database;
mod kinds;
mod ledger;
mod lists;
mod namespaces;
mod notifications;
mod provider;
pub mod proxy;
mod replicas;
mod unconfirmed;
mod watches;
mod writes;

use std::path::Path;

use berth_sandbox::{Contents, Sandbox, Tuning};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::{
    postgres,
    support::{Cluster, Reply, Server, eventually},
};

const DEFAULT: &str = "/api/v1/namespaces/default";

/// Only etcd and the API server, with the custom kinds and one node in the pool `first`.
async fn cluster() -> Cluster {
    let dir = tempfile::tempdir().unwrap();
    let tuning = Tuning { scheduler: false, controller_manager: false, ..Tuning::default() };
    let cluster = Cluster { sandbox: Sandbox::start_with(dir.path(), Contents::Bare, tuning).await.unwrap(), dir };
    cluster.sandbox.install_definitions().await.unwrap();
    add_node(&cluster, "first").await;
    cluster
}

async fn add_node(cluster: &Cluster, pool: &str) {
    let metadata = json!({ "name": pool, "labels": { "kubernetes.io/os": "linux", "pool": pool } });
    let node = json!({ "apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": { "allocatable": { "pods": "99" } } });
    cluster.kubectl(&["create", "-f", "-"], &node.to_string()).await;
}

async fn serve(kubeconfig: &Path, variables: &[(&str, &str)]) -> Server {
    let server = Server::start_with(kubeconfig, variables).await;
    sees(&server, "first").await;
    server
}

pub fn signal(process: Option<u32>, signal: Signal) {
    kill_process(Pid::from_raw(process.unwrap().try_into().unwrap()).unwrap(), signal).unwrap();
}

/// A name that ends in `-` is a `generateName`.
fn job(name: &str, pool: &str) -> Value {
    let field = if name.ends_with('-') { "generateName" } else { "name" };
    let pod = json!({ "restartPolicy": "Never", "nodeSelector": { "pool": pool }, "containers": [{ "name": "c", "image": "i" }] });
    json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { field: name }, "spec": { "template": { "spec": pod } } })
}

async fn submit(server: &Server, name: &str) -> Reply {
    server.post(&format!("{DEFAULT}/workloads"), &job(name, "first")).await
}

/// The names of the Jobs that start so.
async fn jobs(cluster: &Cluster, prefix: &str) -> Vec<String> {
    let names = cluster.kubectl(&["get", "jobs", "-o", "jsonpath={.items[*].metadata.name}"], "").await;
    names.split(' ').filter(|name| name.starts_with(prefix)).map(str::to_owned).collect()
}

/// The history of the objects whose names hold this, newest first.
async fn entries(server: &Server, name: &str) -> Vec<Value> {
    server.get(&format!("{DEFAULT}/history?name={name}")).await.ok()["items"].as_array().unwrap().clone()
}

async fn outcomes(server: &Server, name: &str) -> Vec<Value> {
    entries(server, name).await.iter().map(|entry| entry["outcome"].clone()).collect()
}

/// Whether a Job for the pool fits, and why that may be out of date.
async fn forecast(server: &Server, pool: &str) -> (bool, Option<String>) {
    let forecast = server.post(&format!("{DEFAULT}/forecasts"), &job("probe", pool)).await.body;
    let stale =
        forecast["warnings"].as_array().into_iter().flatten().find(|warning| warning["code"] == "stale-snapshot");
    (forecast["verdict"] == "fits", stale.map(|warning| warning["message"].as_str().unwrap().to_owned()))
}

/// Waits for a forecast that knows the pool's node, and is not marked as stale.
async fn sees(server: &Server, pool: &str) {
    let is_current = async || (forecast(server, pool).await == (true, None)).then_some(());
    eventually(&format!("a current forecast has the node {pool}"), is_current).await;
}

/// Waits for a forecast that still answers, and warns in these words.
async fn warns(server: &Server, words: &str) {
    let is_stale =
        async || matches!(forecast(server, "first").await, (true, Some(why)) if why.contains(words)).then_some(());
    eventually(&format!("forecasts warn of {words:?}"), is_stale).await;
}
