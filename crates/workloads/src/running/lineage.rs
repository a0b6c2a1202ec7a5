//! Which workload a pod belongs to.

use std::collections::{BTreeMap, BTreeSet};

use berth_k8s::Owner;
use berth_model::{
    views::{Occupant, WorkloadName},
    words,
};
use berth_placement::snapshot::{NodeSet, PodInfo, Snapshot};

use crate::kinds::{self, Lineage, Trace, pod::POD};

const NODES_NAMED: usize = 3;

/// The kind and name of the highest workload that a pod itself tells of: a Deployment, and not its ReplicaSet.
/// A pod that no kind of Berth's made is its own workload.
pub fn workload_of<'a>(
    pod: &'a str,
    controller: Option<(&'a str, &'a str)>,
    label: impl Fn(&str) -> Option<&'a str>,
) -> (&'a str, &'a str) {
    let Some((kind, name)) = controller.filter(|(kind, _)| kinds::named(kind).is_some()) else {
        return (POD.resource.kind, pod);
    };
    // A label may name a workload that is several controllers up, so it outranks a suffix.
    let labelled = kinds::ALL.iter().find_map(|parent| match parent.lineage {
        Lineage::Through { trace: Trace::Label(key), .. } => Some((parent.resource.kind, label(key)?)),
        _ => None,
    });
    let suffixed = || {
        kinds::ALL.iter().find_map(|parent| match parent.lineage {
            Lineage::Through { trace: Trace::Suffix(key), .. } if parent.lineage.passes(kind) => {
                Some((parent.resource.kind, name.strip_suffix(label(key)?)?.strip_suffix('-')?))
            }
            _ => None,
        })
    };
    labelled.or_else(suffixed).unwrap_or((kind, name))
}

/// Whether a pod is one of `workload`, of which only the kind and the name are known.
pub(crate) fn belongs(name: &str, pod: &PodInfo, workload: &Owner) -> bool {
    let lineage = kinds::named(&workload.kind).map(|kind| kind.lineage);
    if let Some(Lineage::Itself) = lineage {
        return workload.name == name;
    }
    let Some(controller) = pod.controller.as_deref() else { return false };
    if controller.kind == workload.kind {
        return controller.name == workload.name;
    }
    // Operators name what they make after the workload. One that Berth does not know may make any kind.
    let rest = controller.name.strip_prefix(&workload.name);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        && lineage.is_none_or(|lineage| lineage.passes(&controller.kind))
}

/// What people would call a pod's controller: its workload, or the controller itself if that is no kind of Berth's.
pub fn maker_of(namespace: &str, name: &str, snapshot: &Snapshot) -> Option<WorkloadName> {
    let pod = snapshot.pods.get(namespace, name)?;
    let controller = pod.controller.as_ref().map(|owner| (owner.kind.as_str(), owner.name.as_str()))?;
    let workload = workload_of(name, Some(controller), |key| pod.labels.get(key));
    let (kind, name) = if workload.0 == POD.resource.kind { controller } else { workload };
    Some(WorkloadName { kind: kind.to_owned(), name: name.to_owned() })
}

/// The controllers of a namespace's pods that are of no kind of Berth's, such as a PyTorchJob.
pub fn foreign_owners(namespace: &str, snapshot: &Snapshot) -> Vec<WorkloadName> {
    let is_foreign = |owner: Option<&Owner>| owner.is_some_and(|owner| kinds::named(&owner.kind).is_none());
    let owners = snapshot.pods.controlled_by(namespace, is_foreign).filter_map(|(_, pod)| pod.controller.as_deref());
    let names: BTreeSet<_> = owners.map(|owner| (&owner.kind, &owner.name)).collect();
    names.into_iter().map(|(kind, name)| WorkloadName { kind: kind.clone(), name: name.clone() }).collect()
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
