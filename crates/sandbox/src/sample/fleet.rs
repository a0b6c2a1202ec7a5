//! Simulated nodes: Node objects with no machine behind them.

use k8s_openapi::api::core::v1::Taint;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Labels;
use crate::objects::SIMULATED;

/// What a node has, or a pod asks for.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Size {
    pub cpu: u32,
    /// In GiB.
    pub memory: u32,
    #[serde(default)]
    pub gpu: u32,
}

impl Size {
    pub fn resources(self) -> Value {
        let mut resources = json!({"cpu": self.cpu.to_string(), "memory": format!("{}Gi", self.memory)});
        if self.gpu > 0 {
            resources["nvidia.com/gpu"] = self.gpu.to_string().into();
        }
        resources
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pool {
    name: String,
    count: u32,
    /// Further nodes, with names of their own.
    #[serde(default)]
    named: Vec<String>,
    #[serde(default)]
    cordoned: Vec<String>,
    zones: Vec<String>,
    pub size: Size,
    #[serde(default)]
    labels: Labels,
    #[serde(default)]
    taints: Vec<Taint>,
}

impl Pool {
    pub fn nodes(&self, kubelet_version: &str) -> Vec<Value> {
        let numbered = (1..=self.count).map(|number| format!("{}-{number}", self.name));
        let names = numbered.chain(self.named.iter().cloned());
        names.zip(self.zones.iter().cycle()).map(|(name, zone)| self.node(&name, zone, kubelet_version)).collect()
    }

    fn node(&self, name: &str, zone: &str, kubelet_version: &str) -> Value {
        let mut labels = json!({
            SIMULATED: "true",
            "pool": self.name,
            "capacity-type": "on-demand",
            "kubernetes.io/hostname": name,
            "kubernetes.io/os": "linux",
            "kubernetes.io/arch": "amd64",
            "node.kubernetes.io/instance-type": format!("{}-{}", self.name, self.size.cpu),
            "topology.kubernetes.io/zone": zone,
            "topology.kubernetes.io/region": zone.rsplit_once('-').map_or(zone, |(region, _)| region),
        });
        for (key, value) in &self.labels {
            labels[key] = value.as_str().into();
        }
        let mut resources = self.size.resources();
        resources["pods"] = "110".into();
        resources["ephemeral-storage"] = "500Gi".into();
        json!({
            "metadata": {"name": name, "labels": labels},
            "spec": {"taints": self.taints, "unschedulable": self.cordoned.iter().any(|node| node == name)},
            "status": {
                "capacity": resources,
                "allocatable": resources,
                "conditions": [{"type": "Ready", "status": "True", "reason": "Simulated"}],
                "nodeInfo": {
                    "operatingSystem": labels["kubernetes.io/os"],
                    "architecture": labels["kubernetes.io/arch"],
                    "kubeletVersion": kubelet_version,
                    "osImage": "Simulated",
                },
            },
        })
    }
}
