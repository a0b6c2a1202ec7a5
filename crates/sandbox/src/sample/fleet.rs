//! Simulated nodes: Node objects with no machine behind them.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::Taint;
use kube::api::ApiResource;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Labels, devices::Devices};
use crate::objects::{SIMULATED, declared_pool, simulated_node};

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
    /// How far the simulated autoscaler may take it.
    max: Option<u32>,
    /// Further nodes, with names of their own.
    #[serde(default)]
    named: Vec<String>,
    #[serde(default)]
    cordoned: Vec<String>,
    zones: Vec<String>,
    pub size: Size,
    /// How many slices of each MIG profile a node has.
    #[serde(default)]
    mig: BTreeMap<String, u32>,
    devices: Option<Devices>,
    #[serde(default)]
    labels: Labels,
    #[serde(default)]
    taints: Vec<Taint>,
}

impl Pool {
    pub fn nodes(&self, kubelet_version: &str) -> Vec<Value> {
        self.names()
            .zip(self.zones.iter().cycle())
            .map(|(name, zone)| self.node(&name, zone, kubelet_version))
            .collect()
    }

    /// To its count among `counts`, for good. False if it has none.
    pub fn resize(&mut self, counts: &BTreeMap<String, u32>) -> bool {
        self.count = counts.get(&self.name).copied().unwrap_or_default();
        (self.max, self.named) = (None, Vec::new());
        self.count > 0
    }

    pub fn slices(&self) -> impl Iterator<Item = Value> {
        self.devices.iter().flat_map(|devices| self.names().map(|node| devices.slice(&node)))
    }

    fn names(&self) -> impl Iterator<Item = String> {
        (1..=self.count).map(|number| format!("{}-{number}", self.name)).chain(self.named.iter().cloned())
    }

    /// The DeclaredPool of a pool that can grow. Its zones are in one region.
    pub fn declaration(&self) -> Option<Value> {
        let mut spec = self.description(self.zones.first()?);
        spec["maxNodes"] = self.max?.into();
        spec["zones"] = json!(self.zones);
        let ApiResource { api_version, kind, .. } = declared_pool();
        let metadata = json!({"name": self.name, "labels": {SIMULATED: "true"}});
        Some(json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}))
    }

    fn node(&self, name: &str, zone: &str, kubelet_version: &str) -> Value {
        let mut node = simulated_node(name, &self.description(zone), Some(zone), kubelet_version);
        node["spec"]["unschedulable"] = self.cordoned.iter().any(|node| node == name).into();
        node
    }

    fn description(&self, zone: &str) -> Value {
        let mut labels = json!({
            SIMULATED: "true",
            "pool": self.name,
            "capacity-type": "on-demand",
            "node.kubernetes.io/instance-type": format!("{}-{}", self.name, self.size.cpu),
            "topology.kubernetes.io/region": zone.rsplit_once('-').map_or(zone, |(region, _)| region),
        });
        for (key, value) in &self.labels {
            labels[key] = value.as_str().into();
        }
        let mut resources = self.size.resources();
        self.mig
            .iter()
            .for_each(|(profile, count)| resources[format!("nvidia.com/mig-{profile}")] = count.to_string().into());
        resources["pods"] = "110".into();
        resources["ephemeral-storage"] = "500Gi".into();
        json!({"labels": labels, "taints": self.taints, "allocatable": resources})
    }
}
