//! Nodes, and the fields of a pod that choose among them.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{
    Names,
    dice::{chance, few, maybe, pick, several},
    resources::GPU,
};

pub const HOST: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const ZONES: [&str; 3] = ["a", "b", "c"];
const POOLS: [&str; 3] = ["general", "gpu", ""];
const EFFECTS: [&str; 3] = ["NoSchedule", "NoExecute", "PreferNoSchedule"];
const NOT_READY: &str = "node.kubernetes.io/not-ready";

pub fn node(name: &str) -> Value {
    let taints = [
        maybe(15, || json!({"key": "dedicated", "value": pick(&POOLS), "effect": pick(&EFFECTS)})),
        maybe(8, || json!({"key": "spot", "effect": pick(&EFFECTS)})),
        maybe(8, || json!({"key": NOT_READY, "effect": pick(&["NoExecute", "NoExecute", "NoSchedule"])})),
    ];
    json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": {"name": name, "labels": {
            HOST: name,
            ZONE: maybe(88, || pick(&ZONES)),
            "pool": maybe(80, || pick(&POOLS)),
            "generation": maybe(70, || pick(&["1", "2", "03", "10", "new"])),
        }},
        "spec": {"unschedulable": chance(8), "taints": taints},
        "status": {"allocatable": {
            "cpu": pick(&["2", "3500m", "4", "8"]),
            "memory": pick(&["4Gi", "8G", "8Gi", "16Gi"]),
            "pods": pick(&["3", "6", "110", "110", "110"]),
            "ephemeral-storage": maybe(85, || pick(&["10Gi", "100G"])),
            "hugepages-2Mi": maybe(50, || pick(&["0", "128Mi", "1Gi"])),
            GPU: maybe(50, || pick(&["1", "2", "4"])),
        }},
    })
}

/// No two have the same key, as a runtime class may not repeat a toleration.
pub fn tolerations() -> Vec<Value> {
    let tolerations = several(1..=3, |_| {
        let key = pick(&["dedicated", "dedicated", "spot", NOT_READY, "node.kubernetes.io/unschedulable", ""]);
        let effect = maybe(50, || pick(&EFFECTS));
        if key.is_empty() || chance(50) {
            json!({"key": key, "operator": "Exists", "effect": effect})
        } else {
            json!({"key": key, "operator": maybe(50, || "Equal"), "value": pick(&POOLS), "effect": effect})
        }
    });
    tolerations.into_iter().unique_by(|toleration| toleration["key"].clone()).collect()
}

pub fn selector() -> Value {
    if chance(50) { json!({"pool": pick(&POOLS)}) } else { json!({ZONE: pick(&ZONES), "pool": maybe(20, || "gpu")}) }
}

pub fn affinity(names: &Names) -> Value {
    let field =
        |_| json!({"key": "metadata.name", "operator": pick(&["In", "In", "NotIn"]), "values": [pick(&names.nodes)]});
    let term = |_| {
        json!({
            "matchExpressions": maybe(80, || several(1..=2, |_| expression())),
            "matchFields": maybe(25, || several(1..=2, field)),
        })
    };
    json!({
        "requiredDuringSchedulingIgnoredDuringExecution": maybe(90, || json!({"nodeSelectorTerms": several(1..=2, term)})),
        "preferredDuringSchedulingIgnoredDuringExecution":
            maybe(20, || json!([{"weight": 1, "preference": {"matchExpressions": [expression()]}}])),
    })
}

fn expression() -> Value {
    let (key, values) = pick(&[(ZONE, ZONES), ("pool", POOLS)]);
    match pick(&["In", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]) {
        operator @ ("In" | "NotIn") => json!({"key": key, "operator": operator, "values": few(&values)}),
        operator @ ("Gt" | "Lt") => {
            json!({"key": "generation", "operator": operator, "values": [pick(&["1", "3", "9"])]})
        }
        operator => json!({"key": key, "operator": operator}),
    }
}
