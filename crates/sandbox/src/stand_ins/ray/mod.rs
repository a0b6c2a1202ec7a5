//! A simulated Ray operator: it keeps the pods of every RayCluster as KubeRay would. Ray itself does not run.

mod plan;
mod pods;
mod spec;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use futures::StreamExt;
use k8s_openapi::api::core::v1::Pod;
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, ListParams, Patch, PatchParams, PostParams},
    runtime::{Controller, controller::Action, watcher},
};
use plan::Plan;
use serde::Deserialize;
use serde_json::{Value, json};
pub use spec::ClusterSpec;

pub async fn run(client: Client) {
    // Untyped, since without a schema one malformed cluster would otherwise end the watch of all.
    let clusters = Api::<DynamicObject>::all_with(client.clone(), &ray_cluster());
    Controller::new_with(clusters, watcher::Config::default(), ray_cluster())
        .owns(Api::<Pod>::all(client.clone()), watcher::Config::default().labels(pods::CLUSTER))
        .run(reconcile, super::retry, Arc::new(client))
        .for_each(|_| async {})
        .await;
}

fn ray_cluster() -> ApiResource {
    super::crds::ray("RayCluster")
}

/// Reads from the API server, not from a cache: a cache that lags behind the last pass would lead to duplicates.
async fn reconcile(cached: Arc<DynamicObject>, client: Arc<Client>) -> kube::Result<Action> {
    let (name, namespace) = (cached.name_any(), cached.namespace().unwrap_or_default());
    let clusters = Api::<DynamicObject>::namespaced_with(Client::clone(&client), &namespace, &ray_cluster());
    let Some(cluster) = clusters.get_opt(&name).await?.filter(|cluster| cluster.metadata.deletion_timestamp.is_none())
    else {
        return Ok(Action::await_change());
    };
    let (status, action) = match ClusterSpec::deserialize(&cluster.data["spec"]) {
        Ok(spec) => converge(&Api::namespaced(Client::clone(&client), &namespace), &cluster, &spec).await?,
        Err(error) => (json!({"reason": format!("malformed spec: {error}")}), Action::await_change()),
    };
    clusters.patch_status(&name, &PatchParams::default(), &Patch::Merge(json!({"status": status}))).await?;
    Ok(action)
}

/// Brings the pods closer to the spec. A refusal, such as a quota's, becomes the status's `reason`.
async fn converge(api: &Api<Pod>, cluster: &DynamicObject, spec: &ClusterSpec) -> kube::Result<(Value, Action)> {
    let name = cluster.name_any();
    let mut pods = api.list(&ListParams::default().labels(&format!("{}={name}", pods::CLUSTER))).await?.items;
    // The pods of an earlier cluster of this name are the garbage collector's.
    pods.retain(|pod| pod.owner_references().iter().any(|owner| Some(&owner.uid) == cluster.metadata.uid.as_ref()));

    let (reason, action) = match carry_out(Plan::new(&name, spec, &pods), api, cluster).await {
        Ok(()) => (None, Action::await_change()),
        Err(kube::Error::Api(refusal)) => (Some(without_pod_name(&refusal)), Action::requeue(super::RETRY)),
        Err(error) => return Err(error),
    };
    let mut status = plan::status(spec, &pods);
    status["reason"] = reason.into();
    status["observedGeneration"] = cluster.metadata.generation.into();
    Ok((status, action))
}

async fn carry_out(plan: Plan, api: &Api<Pod>, cluster: &DynamicObject) -> kube::Result<()> {
    for name in plan.delete {
        api.delete(&name, &DeleteParams::default()).await?;
    }
    for mut pod in plan.create {
        pod.owner_references_mut().extend(cluster.controller_owner_ref(&ray_cluster()));
        api.create(&PostParams::default(), &pod).await?;
    }
    Ok(())
}

/// Each attempt generates another name. In the status, that would be a change that triggers the next attempt at once.
fn without_pod_name(refusal: &kube::core::Status) -> String {
    match &refusal.details {
        Some(details) => refusal.message.replace(&format!(" \"{}\"", details.name), ""),
        None => refusal.message.clone(),
    }
}
