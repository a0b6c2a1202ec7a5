//! A pod that a controller made.
//!
//! Today's layers must not keep a lost pod from being replaced. So a pod that does not go with them passes if its
//! owner was reviewed, which was under earlier layers, or if its owner has had such a pod. Any other is denied.

use berth_model::layers::Layer;
use berth_placement::snapshot::{NodeSet, Snapshot};
use serde_json::{Value, json};

use super::{
    Answer, Request, causes, held,
    sender::{Ownership, owner_of},
};
use crate::{
    json,
    kinds::{apps::DAEMON_SET, pod::MADE_POD},
    render::{Rendered, Treatment, applied, render},
};

pub(super) fn place(request: &Request, ownership: Ownership, snapshot: &Snapshot) -> Answer {
    let node = request.object["spec"]["nodeName"].as_str().filter(|node| !node.is_empty());
    let is_daemon = owner_of(&request.object).is_some_and(|owner| owner["kind"] == DAEMON_SET.name());
    if ownership == Ownership::Reviewed && (node.is_some() || is_daemon) {
        return Answer::default();
    }
    let mut pod = request.object.clone();
    // It comes from a pod template, where nothing has judged it, or an operator has copied it from the workload.
    if applied::recorded(&pod).ok().is_none_or(|record| record.iter().any(|one| one.source.layer == Layer::Template)) {
        pod = held::without_record(pod);
    }
    let causes = match render(&MADE_POD, pod, &request.namespace, Treatment::Imposed, snapshot) {
        Ok(rendered) if rendered.has_conflict() && ownership == Ownership::Reviewed => {
            return Answer { object: within_layers(request, &rendered), ..Answer::despite(causes(&rendered)) };
        }
        Ok(rendered) if rendered.has_conflict() => causes(&rendered),
        Ok(rendered) if is_stranded(&rendered, snapshot) => {
            vec!["No node matches both the layers' node selector and the pod's own.".to_owned()]
        }
        Ok(rendered) => match node.filter(|node| is_ruled_out(node, &rendered, snapshot)) {
            Some(node) => vec![format!("The pod names the node {node}, which its layers do not select.")],
            None => return Answer::store(rendered.object),
        },
        Err(fault) => vec![fault.to_string()],
    };
    match ownership {
        Ownership::Reviewed => Answer::despite(causes),
        Ownership::Unreviewed => match as_before(request, snapshot) {
            Some(pod) => Answer { object: Some(pod), ..Answer::despite(causes) },
            None => Answer::deny(causes),
        },
        Ownership::Claimed | Ownership::None => Answer::deny(causes),
    }
}

/// A conflict over something else, such as a toleration, frees no pod that selects nothing from the layers' selector.
fn within_layers(request: &Request, rendered: &Rendered) -> Option<Value> {
    let selects = request.object["spec"]["nodeSelector"].as_object().is_some_and(|own| !own.is_empty());
    let mut pod = Some(request.object.clone()).filter(|_| !selects)?;
    held::add_selector(&mut pod, rendered.slots.first()?, rendered.resolved.first()?);
    Some(pod)
}

/// The pod with the node selector of an earlier one of its owner, so that it gets no further than that did.
fn as_before(request: &Request, snapshot: &Snapshot) -> Option<Value> {
    let selector = snapshot.precedent_of(&request.namespace, &json::read_at(&request.object, "").ok()?)?;
    let mut pod = request.object.clone();
    if !selector.is_empty() {
        json::object_at(&mut pod, "/spec")?.insert("nodeSelector".to_owned(), json!(selector));
    }
    Some(pod)
}

/// The kubelet would refuse the pod, and its controller would make another at once, without end.
fn is_ruled_out(node: &str, rendered: &Rendered, snapshot: &Snapshot) -> bool {
    let has_it = |nodes: &NodeSet| snapshot.nodes.names(nodes).iter().any(|name| **name == *node);
    has_it(snapshot.nodes.all()) && !has_it(&selected(rendered, snapshot, |_| true))
}

/// Selectors with different keys merge even if they have no node in common, as an old policy's and a new one's may.
/// One that has no node by itself says nothing: its pool may be scaled to zero.
fn is_stranded(rendered: &Rendered, snapshot: &Snapshot) -> bool {
    let has_nodes = |is_counted: fn(Layer) -> bool| !selected(rendered, snapshot, is_counted).is_empty();
    !has_nodes(|_| true) && has_nodes(|layer| layer == Layer::Workload) && has_nodes(|layer| layer != Layer::Workload)
}

/// The nodes that match what some layers give of the node selector.
fn selected(rendered: &Rendered, snapshot: &Snapshot, is_counted: fn(Layer) -> bool) -> NodeSet {
    let nodes = &snapshot.nodes;
    let selector = rendered.resolved.iter().flat_map(|resolved| &resolved.node_selector);
    let counted = selector.filter(|(_, one)| is_counted(one.from.layer));
    counted.fold(nodes.all().clone(), |among, (key, one)| nodes.with_label(&among, key, &one.value))
}
