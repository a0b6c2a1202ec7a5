//! The sample's compute templates.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::tenants::Shape;

/// The namespace whose templates are meant for every other.
pub const CATALOG: &str = "berth-catalog";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Template {
    pub shape: Shape,
    display_name: Option<String>,
    description: Option<String>,
    ranges: Option<Value>,
    locked: Option<bool>,
}

pub fn config_maps(templates: &BTreeMap<String, Template>, namespace: &str) -> Vec<Value> {
    templates.iter().map(|(name, template)| template.config_map(name, namespace)).collect()
}

impl Template {
    /// As the KubeRay API server stores a template, with Berth's own keys where there is more to say.
    fn config_map(&self, name: &str, namespace: &str) -> Value {
        let Shape { size, node_selector, tolerations } = &self.shape;
        let mut data = json!({
            "name": name,
            "namespace": namespace,
            "cpu": size.cpu.to_string(),
            "memory": size.memory.to_string(),
            "gpu": size.gpu.to_string(),
            "gpu_accelerator": "",
            "extended_resources": "null",
            "node_selector": json!(node_selector).to_string(),
            "tolerations": json!(tolerations).to_string(),
        });
        let own = [
            ("berth.display-name", self.display_name.clone()),
            ("berth.description", self.description.clone()),
            ("berth.ranges", self.ranges.as_ref().map(Value::to_string)),
            ("berth.locked", self.locked.as_ref().map(bool::to_string)),
        ];
        for (key, text) in own.into_iter().filter(|(_, text)| text.is_some()) {
            data[key] = text.into();
        }
        let labels = json!({"ray.io/config-type": "compute-template", "ray.io/compute-template": name});
        json!({"metadata": {"name": name, "labels": labels}, "data": data})
    }
}
