//! What the sample and the stand-ins share when they write objects.

use std::fmt::Debug;

use kube::{
    Api,
    api::{ApiResource, GroupVersionKind, PostParams},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{Error, Result};

/// The label, set to `true`, on every node and pod that the sandbox makes up.
pub const SIMULATED: &str = "berth.dev/simulated";

pub const PROVISIONER: &str = "simulated.berth.dev";

pub const ZONE: &str = "topology.kubernetes.io/zone";

pub fn declared_pool() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("berth.dev", "v1alpha1", "DeclaredPool"))
}

pub fn price_list() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("berth.dev", "v1alpha1", "PriceList"))
}

/// A Node with no machine behind it. `pool` has the form of a DeclaredPool's `spec`.
pub fn simulated_node(name: &str, pool: &Value, zone: Option<&str>, kubelet_version: &str) -> Value {
    let mut described = json!({
        "labels": {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"},
        "allocatable": {"pods": "110"},
    });
    json_patch::merge(&mut described, pool);
    json_patch::merge(&mut described, &json!({"labels": {SIMULATED: "true", "kubernetes.io/hostname": name}}));
    if let Some(zone) = zone {
        described["labels"][ZONE] = zone.into();
    }
    let labels = &described["labels"];
    let amounts = described["allocatable"].as_object().into_iter().flatten();
    let as_text = |amount: &Value| amount.as_str().map_or_else(|| amount.to_string(), str::to_owned);
    let resources: Value = amounts.map(|(resource, amount)| (resource.as_str(), as_text(amount))).collect();
    json!({
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": described["taints"]},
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

/// Reads YAML that is built in.
pub fn from_yaml<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_saphyr::from_str(text).map_err(|error| Error::Sample(Box::new(error)))
}

/// Creates an object, and leaves alone one of that name that is already there.
pub async fn create_if_absent<K>(api: Api<K>, manifest: Value) -> Result<()>
where
    K: Clone + Debug + DeserializeOwned + Serialize,
{
    let object = serde_json::from_value(manifest)?;
    match api.create(&PostParams::default(), &object).await {
        Ok(_) => Ok(()),
        Err(kube::Error::Api(status)) if status.is_already_exists() => Ok(()),
        Err(error) => Err(error.into()),
    }
}
