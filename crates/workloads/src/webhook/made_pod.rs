//! A pod that a controller made. It is never denied, since no one would see why a replica is missing.

use berth_model::{forms::RayCluster, layers::Layer};
use berth_placement::{
    api::{BadField, Resource},
    snapshot::Snapshot,
};
use serde_json::Value;

use super::{Answer, Request, causes};
use crate::{
    kinds::{Kind, Slot, apps::DaemonSet, pod::BarePod},
    render::{Rendered, Treatment, render},
};

/// A pod whose pod set has the name that it has in the pod's workload.
struct MadePod;

impl Kind for MadePod {
    fn resource(&self) -> Resource {
        BarePod.resource()
    }

    fn slots(&self, pod: &Value) -> Result<Vec<Slot>, BadField> {
        let labels = &pod["metadata"]["labels"];
        let head = (labels["ray.io/node-type"] == "head").then_some(RayCluster::HEAD);
        let name =
            head.or(labels["ray.io/group"].as_str()).or(labels["jobset.sigs.k8s.io/replicatedjob-name"].as_str());
        let named = |slot: Slot| Slot { name: name.unwrap_or(&slot.name).to_owned(), ..slot };
        Ok(BarePod.slots(pod)?.into_iter().map(named).collect())
    }
}

pub(super) fn place(request: &Request, owner: &str, snapshot: &Snapshot) -> Answer {
    let is_bound = request.object["spec"]["nodeName"].as_str().is_some_and(|node| !node.is_empty());
    if is_bound || owner == DaemonSet.resource().kind {
        return Answer::default();
    }
    match render(&MadePod, request.object.clone(), &request.namespace, Treatment::Imposed, snapshot) {
        Ok(rendered) if rendered.has_conflict() => Answer::despite(causes(&rendered)),
        Ok(rendered) if is_stranded(&rendered, snapshot) => {
            Answer::despite(vec!["No node matches both their node selector and the pod's own.".to_owned()])
        }
        Ok(rendered) => Answer::store(rendered.object),
        Err(fault) => Answer::despite(vec![fault.to_string()]),
    }
}

/// Selectors with different keys merge even if they have no node in common, as an old policy's and a new one's may.
/// One that has no node by itself says nothing: its pool may be scaled to zero.
fn is_stranded(rendered: &Rendered, snapshot: &Snapshot) -> bool {
    let nodes = &snapshot.nodes;
    let has_nodes = |is_counted: fn(Layer) -> bool| {
        let selector = rendered.resolved.iter().flat_map(|resolved| &resolved.node_selector);
        let counted = selector.filter(|(_, one)| is_counted(one.from.layer));
        !counted.fold(nodes.all().clone(), |among, (key, one)| nodes.with_label(&among, key, &one.value)).is_empty()
    };
    !has_nodes(|_| true) && has_nodes(|layer| layer == Layer::Workload) && has_nodes(|layer| layer != Layer::Workload)
}
