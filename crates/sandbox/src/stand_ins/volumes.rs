//! A simulated provisioner: it makes a volume, with nothing behind it, for each claim of the sample's StorageClass.

use std::sync::Arc;

use futures::StreamExt;
use k8s_openapi::api::core::v1::{PersistentVolume, PersistentVolumeClaim};
use kube::{
    Api, Client, Resource, ResourceExt,
    runtime::{Controller, controller::Action, watcher},
};
use serde_json::json;

use crate::{
    Error,
    objects::{PROVISIONER, SIMULATED, create_if_absent},
};

/// The controller manager sets this once the scheduler has picked a node.
const AWAITED: &str = "volume.kubernetes.io/storage-provisioner";

pub async fn run(client: Client) {
    Controller::new(Api::<PersistentVolumeClaim>::all(client.clone()), watcher::Config::default())
        .run(reconcile, super::retry, Arc::new(client))
        .for_each(|_| async {})
        .await;
}

async fn reconcile(claim: Arc<PersistentVolumeClaim>, client: Arc<Client>) -> Result<Action, Error> {
    let is_ours = claim.annotations().get(AWAITED).is_some_and(|provisioner| provisioner == PROVISIONER);
    if let Some(spec) = claim.spec.as_ref().filter(|spec| is_ours && spec.volume_name.is_none()) {
        let name = format!("pvc-{}", claim.uid().unwrap_or_default());
        let volume = json!({
            "metadata": {"name": name, "labels": {SIMULATED: "true"}},
            "spec": {
                "claimRef": claim.object_ref(&()),
                "storageClassName": spec.storage_class_name,
                "accessModes": spec.access_modes,
                "volumeMode": spec.volume_mode,
                "capacity": spec.resources.as_ref().map(|resources| &resources.requests),
                "csi": {"driver": PROVISIONER, "volumeHandle": name},
            },
        });
        create_if_absent(Api::<PersistentVolume>::all(Client::clone(&client)), volume).await?;
    }
    Ok(Action::await_change())
}
