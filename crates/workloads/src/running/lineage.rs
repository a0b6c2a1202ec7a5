//! Which workload a pod belongs to.

use std::collections::{BTreeMap, BTreeSet};

use berth_model::{
    views::{Occupant, WorkloadName},
    words,
};
use berth_placement::snapshot::{NodeSet, Snapshot};
use serde_json::Value;

use crate::{
    json::{items, text},
    kinds,
};

const NODES_NAMED: usize = 3;
/// Labels by which a pod names the workload behind its controller.
const NAMING_LABELS: [(&str, &str); 2] =
    [("JobSet", "jobset.sigs.k8s.io/jobset-name"), ("DevWorkspace", "controller.devfile.io/devworkspace_name")];

/// The controller of a stored object.
pub fn owner(object: &Value) -> Option<WorkloadName> {
    let owner = items(&object["metadata"]["ownerReferences"]).iter().find(|owner| owner["controller"] == true)?;
    Some(WorkloadName { kind: text(&owner["kind"]), name: text(&owner["name"]) })
}

/// The kind and name of the highest workload that a pod itself tells of: a Deployment, and not its ReplicaSet.
/// A pod that no kind of Berth's made is its own workload.
pub fn workload_of<'a>(
    pod: &'a str,
    controller: Option<(&'a str, &'a str)>,
    label: impl Fn(&str) -> Option<&'a str>,
) -> (&'a str, &'a str) {
    let Some((kind, name)) = controller.filter(|(kind, _)| kinds::named(kind).is_some()) else { return ("Pod", pod) };
    let deployment = || {
        let stem = name.strip_suffix(label("pod-template-hash")?)?.strip_suffix('-')?;
        (kind == "ReplicaSet").then_some(("Deployment", stem))
    };
    let named = NAMING_LABELS.into_iter().find_map(|(kind, key)| Some((kind, label(key)?)));
    named.or_else(deployment).unwrap_or((kind, name))
}

/// What people would call a pod's controller: its workload, or the controller itself if that is no kind of Berth's.
pub fn maker_of(namespace: &str, name: &str, snapshot: &Snapshot) -> Option<WorkloadName> {
    let pod = snapshot.pods.get(namespace, name)?;
    let controller = pod.controller.as_ref().map(|owner| (owner.kind.as_str(), owner.name.as_str()))?;
    let workload = workload_of(name, Some(controller), |key| pod.labels.get(key));
    let (kind, name) = if workload.0 == "Pod" { controller } else { workload };
    Some(WorkloadName { kind: kind.to_owned(), name: name.to_owned() })
}

/// A namespace's workloads that have pods on these nodes.
pub fn occupants<'a>(
    namespace: &'a str,
    nodes: &NodeSet,
    snapshot: &'a Snapshot,
) -> impl Iterator<Item = Occupant> + use<'a> {
    let mut found: BTreeMap<(&str, &str), (usize, BTreeSet<&str>)> = BTreeMap::new();
    for (name, pod) in snapshot.pods.within(namespace).filter(|(_, pod)| pod.runs_on(nodes)) {
        let controller = pod.controller.as_ref().map(|owner| (owner.kind.as_str(), owner.name.as_str()));
        let (pods, nodes) = found.entry(workload_of(name, controller, |key| pod.labels.get(key))).or_default();
        *pods += 1;
        nodes.extend(pod.node_name(&snapshot.nodes));
    }
    found.into_iter().map(|((kind, name), (pods, nodes))| Occupant {
        namespace: namespace.to_owned(),
        workload: WorkloadName { kind: kind.to_owned(), name: name.to_owned() },
        pods,
        nodes: words::list(nodes, NODES_NAMED),
    })
}
