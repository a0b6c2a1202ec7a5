//! The sample's namespaces, with their policies, quotas and pods.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::Toleration;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Labels, fleet::Size};
use crate::objects::SIMULATED;

/// The name of a tenant's ResourceQuota.
pub const QUOTA: &str = "compute";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Tenant {
    pub name: String,
    #[serde(default)]
    labels: Labels,
    #[serde(default)]
    pub node_selector: Labels,
    #[serde(default)]
    tolerations: Vec<Toleration>,
    quota: Option<BTreeMap<String, String>>,
}

impl Tenant {
    pub fn namespace(&self) -> Value {
        let mut annotations = BTreeMap::new();
        if !self.node_selector.is_empty() {
            annotations.insert("controller.devfile.io/node-selector", json!(self.node_selector).to_string());
        }
        if !self.tolerations.is_empty() {
            annotations.insert("controller.devfile.io/pod-tolerations", json!(self.tolerations).to_string());
        }
        json!({"metadata": {"name": self.name, "labels": self.labels, "annotations": annotations}})
    }

    pub fn quota(&self) -> Option<Value> {
        self.quota.as_ref().map(|hard| json!({"metadata": {"name": QUOTA}, "spec": {"hard": hard}}))
    }
}

/// The size and the placement of a pod.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Shape {
    pub size: Size,
    #[serde(default)]
    pub node_selector: Labels,
    #[serde(default)]
    pub tolerations: Vec<Toleration>,
}

/// Pods that take up room from the start. They name their nodes, so that every sandbox begins the same.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct App {
    name: String,
    pub namespace: String,
    pub shape: Shape,
    #[serde(default)]
    pub nodes: BTreeMap<String, u32>,
    /// For an app without nodes: how many pods are left to the scheduler, which finds no node for them.
    #[serde(default)]
    waiting: u32,
}

impl App {
    pub fn pods(&self) -> Vec<Value> {
        let nodes = self.nodes.iter().flat_map(|(node, &count)| (0..count).map(move |_| node));
        nodes.zip(1..).map(|(node, number)| self.pod(number, node)).collect()
    }

    pub fn waiting_pods(&self) -> Vec<Value> {
        (1..=self.waiting).map(|number| self.pod(number, "")).collect()
    }

    fn pod(&self, number: u32, node: &str) -> Value {
        let resources = self.shape.size.resources();
        json!({
            "metadata": {
                "name": format!("{}-{number}", self.name),
                "labels": {SIMULATED: "true", "app.kubernetes.io/name": self.name},
            },
            "spec": {
                "nodeName": node,
                "nodeSelector": self.shape.node_selector,
                "tolerations": self.shape.tolerations,
                "containers": [{
                    "name": self.name,
                    "image": format!("simulated.invalid/{}:1", self.name),
                    "resources": {"requests": resources, "limits": resources},
                }],
            },
        })
    }
}
