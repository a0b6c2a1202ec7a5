//! Simulated GPUs, published as NVIDIA's driver does it.

use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, GroupVersionKind},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Error, Result,
    objects::{SIMULATED, create_if_absent},
};

const DRIVER: &str = "gpu.nvidia.com";

/// Those of one node.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Devices {
    count: u32,
    product: String,
    memory: String,
}

impl Devices {
    pub fn slice(&self, node: &str) -> Value {
        let attributes = json!({"type": {"string": "gpu"}, "productName": {"string": self.product}});
        let devices = (0..self.count).map(|minor| {
            json!({"name": format!("gpu-{minor}"), "attributes": attributes, "capacity": {"memory": {"value": self.memory}}})
        });
        let pool = json!({"name": node, "generation": 1, "resourceSliceCount": 1});
        let spec = json!({"driver": DRIVER, "nodeName": node, "pool": pool, "devices": devices.collect::<Value>()});
        manifest("ResourceSlice", &format!("{node}-{DRIVER}"), spec)
    }
}

/// Before Kubernetes 1.34 it does nothing.
pub async fn load(client: &Client, slices: Vec<Value>) -> Result<()> {
    let expression = format!("device.driver == '{DRIVER}' && device.attributes['{DRIVER}'].type == 'gpu'");
    let class = manifest("DeviceClass", DRIVER, json!({"selectors": [{"cel": {"expression": expression}}]}));
    for object in [class].into_iter().chain(slices) {
        let kind = GroupVersionKind::gvk("resource.k8s.io", "v1", object["kind"].as_str().unwrap_or_default());
        match create_if_absent(Api::<DynamicObject>::all_with(client.clone(), &ApiResource::from_gvk(&kind)), object)
            .await
        {
            Err(Error::Api(kube::Error::Api(status))) if status.code == 404 => break,
            created => created?,
        }
    }
    Ok(())
}

fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({"name": name, "labels": {SIMULATED: "true"}});
    json!({"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec})
}
