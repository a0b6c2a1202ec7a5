//! The sample's queues and placement rules, as `queues.yaml` lists them.

use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, GroupVersionKind},
};
use serde_json::Value;

use crate::{
    Result,
    objects::{create_if_absent, from_yaml},
};

pub async fn load(client: &Client) -> Result<()> {
    for manifest in from_yaml::<Vec<Value>>(include_str!("queues.yaml"))? {
        let text = |field: &str| manifest[field].as_str().unwrap_or_default();
        let (group, version) = text("apiVersion").split_once('/').unwrap_or_default();
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, text("kind")));
        let api: Api<DynamicObject> = match manifest["metadata"]["namespace"].as_str() {
            Some(namespace) => Api::namespaced_with(client.clone(), namespace, &resource),
            None => Api::all_with(client.clone(), &resource),
        };
        create_if_absent(api, manifest).await?;
    }
    Ok(())
}
