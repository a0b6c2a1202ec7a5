//! What people see in a fleet: templates in every namespace, pods that wait, and workloads that own pods.

use berth_k8s::{Kind, Resource};

use serde_json::{Value, json};

use crate::fleet::{
    self,
    pools::{POOLS, Pool},
    workload::APP,
};

const PENDING_PODS: usize = 200;
const DEPLOYMENTS: usize = 100;

pub fn all() -> impl Iterator<Item = (&'static Resource, Value)> {
    let deployments = Kind::Deployment.resource();
    (templates().map(|one| (Kind::ConfigMap.resource(), one)))
        .chain((0..PENDING_PODS).map(|number| (Kind::Pod.resource(), pending(number))))
        .chain((0..DEPLOYMENTS).map(move |number| (deployments, deployment(number))))
}

fn templates() -> impl Iterator<Item = Value> {
    (0..fleet::NAMESPACES).flat_map(|team| POOLS.iter().map(move |pool| template(team, pool)))
}

fn spec(pool: &Pool, millicpus: usize) -> Value {
    let resources = json!({ "requests": { "cpu": format!("{millicpus}m") } });
    let mut spec = json!({ "containers": [{ "name": "main", "image": "example.com/app:1", "resources": resources }] });
    pool.attract(&mut spec);
    spec
}

fn template(team: usize, pool: &Pool) -> Value {
    let (spec, (key, value)) = (spec(pool, 0), Kind::TEMPLATE_LABEL);
    json!({
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": { "name": pool.name, "namespace": fleet::namespace(team), "labels": { key: value } },
        "data": {
            "cpu": (1 + team % 4).to_string(),
            "memory": "4",
            "gpu": pool.size.gpus.min(1).to_string(),
            "node_selector": spec["nodeSelector"].to_string(),
            "tolerations": spec["tolerations"].to_string(),
        },
    })
}

/// Ten of each kind, too large for their pool.
fn pending(number: usize) -> Value {
    let metadata = json!({ "name": format!("pending-{number}"), "namespace": fleet::namespace(number / 10) });
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": spec(&POOLS[number / 10 % POOLS.len()], 100_000 + number / 10),
    })
}

fn deployment(number: usize) -> Value {
    let labels = json!({ APP: fleet::app(number) });
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": { "name": fleet::app(number), "namespace": fleet::namespace(0) },
        "spec": {
            "selector": { "matchLabels": labels },
            "template": { "metadata": { "labels": labels }, "spec": spec(&POOLS[0], 100) },
        },
    })
}
