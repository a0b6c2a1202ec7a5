//! The kinds of node, and the nodes.

use serde_json::{Value, json};

use super::Size;
use crate::dice::Dice;

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const RACK: &str = "example.com/rack";
pub const POOL: &str = "example.com/pool";
pub const GPU: &str = "nvidia.com/gpu";
pub const ZONES: [&str; 3] = ["north-1a", "north-1b", "north-1c"];

const NODES_PER_RACK: usize = 40;

pub struct Pool {
    pub name: &'static str,
    pub size: Size,
    /// The key of its taint.
    pub taint: Option<&'static str>,
    /// Its share of the nodes, in thousandths.
    pub nodes: usize,
    /// Its share of the workloads, in thousandths.
    pub workloads: usize,
}

const fn machine(cpus: u32, gibibytes: u32, gpus: u32) -> Size {
    Size { millicpus: cpus * 1000, mebibytes: gibibytes * 1024, gpus }
}

pub const GENERAL: Pool = Pool { name: "general", size: machine(16, 64, 0), taint: None, nodes: 500, workloads: 520 };
pub const COMPUTE: Pool = Pool { name: "compute", size: machine(32, 64, 0), taint: None, nodes: 150, workloads: 200 };
pub const SPOT: Pool = Pool { name: "spot", size: machine(16, 64, 0), taint: Some("spot"), nodes: 140, workloads: 140 };
pub const MEMORY: Pool = Pool { name: "memory", size: machine(16, 128, 0), taint: None, nodes: 100, workloads: 110 };
pub static POOLS: [Pool; 7] = [
    GENERAL,
    COMPUTE,
    SPOT,
    Pool { name: "a100", size: machine(96, 1024, 8), taint: Some(GPU), nodes: 40, workloads: 6 },
    MEMORY,
    Pool { name: "t4", size: machine(48, 192, 4), taint: Some(GPU), nodes: 40, workloads: 4 },
    Pool { name: "system", size: machine(8, 32, 0), taint: Some("system"), nodes: 30, workloads: 20 },
];

pub struct Node {
    pub name: String,
    pub pool: &'static Pool,
    number: usize,
    is_cordoned: bool,
    is_under_repair: bool,
}

impl Node {
    pub fn new(number: usize, dice: &mut Dice) -> Self {
        let pool = &POOLS[dice.weighted(&POOLS.each_ref().map(|pool| pool.nodes))];
        let name = format!("{}-{}.north-1.example.com", pool.name, dice.hex());
        Self { name, pool, number, is_cordoned: dice.percent(1), is_under_repair: dice.percent(1) }
    }

    pub fn zone(&self) -> &'static str {
        ZONES[self.number / NODES_PER_RACK % ZONES.len()]
    }

    pub fn json(&self) -> Value {
        let Self { name, pool, number, .. } = self;
        let rack = number / NODES_PER_RACK;
        let taints = [
            pool.taint,
            self.is_cordoned.then_some("node.kubernetes.io/unschedulable"),
            self.is_under_repair.then_some("example.com/repair"),
        ];
        let taints: Vec<_> = taints.iter().flatten().map(|key| json!({"key": key, "effect": "NoSchedule"})).collect();
        let mut room = pool.size.json();
        room["pods"] = json!("110");
        room["ephemeral-storage"] = json!("190Gi");
        let conditions = ["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"].map(|condition| {
            let status = if condition == "Ready" { "True" } else { "False" };
            json!({"type": condition, "status": status, "reason": "KubeletReports", "lastHeartbeatTime": super::EPOCH})
        });
        let images: Vec<_> = (0..20)
            .map(
                |image| json!({"names": [format!("example.com/app-{image}@sha256:{image:064}")], "sizeBytes": 1 << 27}),
            )
            .collect();
        json!({
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {
                "name": name,
                "labels": {
                    HOSTNAME: name,
                    POOL: pool.name,
                    RACK: format!("rack-{rack}"),
                    ZONE: self.zone(),
                    "topology.kubernetes.io/region": "north-1",
                    "kubernetes.io/os": "linux",
                    "kubernetes.io/arch": if number % 10 == 0 { "arm64" } else { "amd64" },
                    "node.kubernetes.io/instance-type": format!("{}.large", pool.name),
                },
                "annotations": {"volumes.kubernetes.io/controller-managed-attach-detach": "true"},
            },
            "spec": {"providerID": format!("example://{name}"), "unschedulable": self.is_cordoned, "taints": taints},
            "status": {
                "capacity": room,
                "allocatable": room,
                "conditions": conditions,
                "addresses": [{"type": "Hostname", "address": name}],
                "nodeInfo": {"kubeletVersion": "v1.34.0", "operatingSystem": "linux", "kernelVersion": "6.8.0"},
                "images": images,
            },
        })
    }
}

impl Pool {
    /// Makes a pod's spec ask for this pool.
    pub fn attract(&self, spec: &mut Value) {
        spec["nodeSelector"] = json!({POOL: self.name});
        spec["tolerations"] = self.taint.iter().map(|key| json!({"key": key, "operator": "Exists"})).collect();
    }
}
