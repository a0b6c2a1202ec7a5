//! The sandbox's own CRDs. They have the real ones' names and no schemas, so they accept any spec.

use futures::future::try_join_all;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api, Client,
    api::{ApiResource, GroupVersionKind},
    runtime::wait::{Condition, conditions::is_crd_established},
};
use serde_json::json;

use crate::{
    Result,
    objects::{SIMULATED, create_if_absent},
    wait,
};

pub fn ray(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("ray.io", "v1", kind))
}

/// Installs the CRDs that are missing. The real ones, if someone has applied them, stay.
pub async fn install_crds(client: &Client) -> Result<()> {
    let resources = [
        ray("RayCluster"),
        ray("RayJob"),
        ray("RayService"),
        ApiResource::from_gvk(&GroupVersionKind::gvk("workspace.devfile.io", "v1alpha2", "DevWorkspace")),
        ApiResource::from_gvk(&GroupVersionKind::gvk("submariner.io", "v1alpha1", "Submariner")),
    ];
    try_join_all(resources.map(|resource| install(client, resource))).await?;
    Ok(())
}

async fn install(client: &Client, ApiResource { group, version, kind, plural, .. }: ApiResource) -> Result<()> {
    let name = format!("{plural}.{group}");
    let definition = json!({
        "metadata": {"name": name, "labels": {SIMULATED: "true"}},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    });
    let crds = Api::<CustomResourceDefinition>::all(client.clone());
    create_if_absent(crds.clone(), definition).await?;
    wait::until(&name, || async { is_crd_established().matches_object(crds.get(&name).await.ok().as_ref()) }).await
}
