//! Objects as plain JSON, so that a malformed one cannot stop a stand-in.

use kube::{
    Api, Client,
    api::{ApiResource, DynamicObject, ListParams},
};
use serde_json::{Value, json};

/// From the API server, since a cache that lags would have the same thing given twice.
pub async fn list(client: &Client, kind: &ApiResource, label: &str) -> kube::Result<Vec<Value>> {
    let api = Api::<DynamicObject>::all_with(client.clone(), kind);
    let objects = api.list(&ListParams::default().labels(label)).await?.items;
    Ok(objects.iter().filter(|one| one.metadata.deletion_timestamp.is_none()).map(|one| json!(one)).collect())
}

pub fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

pub fn tolerates(toleration: &Value, taint: &Value) -> bool {
    let allows = |field: &str| text(&toleration[field]).is_empty() || toleration[field] == taint[field];
    allows("key")
        && allows("effect")
        && (toleration["operator"] == "Exists" || text(&toleration["value"]) == text(&taint["value"]))
}
