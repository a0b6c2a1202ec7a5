//! Berth's CRDs, and the sandbox's own. Those have the real ones' names and no schemas, so they accept any spec.

use futures::future::try_join_all;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api, Client,
    api::{ApiResource, GroupVersionKind},
    runtime::wait::{Condition, conditions::is_crd_established},
};
use serde_json::{Value, json};

use crate::{
    Result,
    objects::{SIMULATED, create_if_absent, from_yaml},
    wait,
};

pub fn ray(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("ray.io", "v1", kind))
}

pub fn kueue(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("kueue.x-k8s.io", "v1beta2", kind))
}

/// Installs the CRDs that are missing. The real ones, if someone has applied them, stay.
pub async fn install_crds(client: &Client) -> Result<()> {
    let namespaced = [
        ray("RayCluster"),
        ray("RayJob"),
        ray("RayService"),
        ApiResource::from_gvk(&GroupVersionKind::gvk("workspace.devfile.io", "v1alpha2", "DevWorkspace")),
        ApiResource::from_gvk(&GroupVersionKind::gvk("submariner.io", "v1alpha1", "Submariner")),
        kueue("LocalQueue"),
        kueue("Workload"),
    ];
    let shared =
        ["ClusterQueue", "ResourceFlavor", "AdmissionCheck", "Topology"].map(|kind| simulated(kueue(kind), "Cluster"));
    let rules = from_yaml(include_str!("../../../../deploy/crds/placementrules.yaml"))?;
    let pools = from_yaml(include_str!("../../../../deploy/crds/declaredpools.yaml"))?;
    let kinds = from_yaml(include_str!("../../../../deploy/crds/workloadkinds.yaml"))?;
    let prices = from_yaml(include_str!("../../../../deploy/crds/pricelists.yaml"))?;
    let definitions = namespaced.map(|resource| simulated(resource, "Namespaced")).into_iter().chain(shared);
    try_join_all(definitions.chain([rules, pools, kinds, prices]).map(|definition| install(client, definition)))
        .await?;
    Ok(())
}

/// For a kind without a namespace, on which nothing here acts.
pub async fn install_simulated(client: &Client, resource: ApiResource) -> Result<()> {
    install(client, simulated(resource, "Cluster")).await
}

fn simulated(ApiResource { group, version, kind, plural, .. }: ApiResource, scope: &str) -> Value {
    json!({
        "metadata": {"name": format!("{plural}.{group}"), "labels": {SIMULATED: "true"}},
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": plural},
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}

async fn install(client: &Client, definition: Value) -> Result<()> {
    let name = definition["metadata"]["name"].as_str().unwrap_or_default().to_owned();
    let crds = Api::<CustomResourceDefinition>::all(client.clone());
    create_if_absent(crds.clone(), definition).await?;
    wait::until(&name, || async { is_crd_established().matches_object(crds.get(&name).await.ok().as_ref()) }).await
}
