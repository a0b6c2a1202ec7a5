//! Which workload a pod belongs to.

use std::collections::{BTreeMap, BTreeSet};

use berth_k8s::Owner;
use berth_model::{
    words,
    workload::{Occupant, WorkloadName},
};
use berth_placement::snapshot::{Ancestry, NodeSet, PodInfo, Snapshot};

use crate::kinds::{self, Lineage, Trace, pod::POD};

const NODES_NAMED: usize = 3;

/// The kind and name of the highest workload above a pod: a Deployment, and not its ReplicaSet.
/// A pod that no kind of Berth's made is its own workload.
pub fn workload_of<'a>(
    (namespace, pod): (&str, &'a str),
    controller: Option<&'a Owner>,
    label: impl Fn(&str) -> Option<&'a str>,
    snapshot: &'a Snapshot,
) -> (&'a str, &'a str) {
    let Some(controller) = controller.filter(|owner| kinds::named(&owner.kind).is_some()) else {
        return (&POD.resource.kind, pod);
    };
    let Ancestry { controllers, is_whole } = snapshot.ancestry(namespace, controller);
    let known = controllers.into_iter().take_while(|owner| kinds::named(&owner.kind).is_some());
    let Owner { kind, name, .. } = known.last().unwrap_or(controller);
    if is_whole { (kind, name) } else { traced(kind, name, label) }
}

/// The workload behind a controller that the snapshot lacks, as far as a pod's labels tell.
fn traced<'a>(kind: &'a str, name: &'a str, label: impl Fn(&str) -> Option<&'a str>) -> (&'a str, &'a str) {
    // A label may name a workload that is several controllers up, so it outranks a suffix.
    let labelled = kinds::ALL.iter().find_map(|parent| match parent.lineage {
        Lineage::Through { trace: Trace::Label(key), .. } => Some((&*parent.resource.kind, label(key)?)),
        _ => None,
    });
    let suffixed = || {
        kinds::ALL.iter().find_map(|parent| match parent.lineage {
            Lineage::Through { trace: Trace::Suffix(key), .. } if parent.lineage.passes(kind) => {
                Some((&*parent.resource.kind, name.strip_suffix(label(key)?)?.strip_suffix('-')?))
            }
            _ => None,
        })
    };
    labelled.or_else(suffixed).unwrap_or((kind, name))
}

/// Whether a pod is one of the workload that an owner reference names.
pub(crate) fn belongs((namespace, name): (&str, &str), pod: &PodInfo, workload: &Owner, snapshot: &Snapshot) -> bool {
    let lineage = kinds::named(&workload.kind).map(|kind| kind.lineage);
    if let Some(Lineage::Itself) = lineage {
        return workload.name == name;
    }
    let Some(controller) = pod.controller.as_deref() else { return false };
    if let Some(is_own) =
        snapshot.ancestry(namespace, controller).includes(&workload.kind, &workload.name, &workload.uid)
    {
        return is_own;
    }
    // Operators name what they make after the workload. One that Berth does not know may make any kind.
    let rest = controller.name.strip_prefix(&workload.name);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        && lineage.is_none_or(|lineage| lineage.passes(&controller.kind))
}

/// What people would call a pod's controller: its workload, or the controller itself if that is no kind of Berth's.
pub fn maker_of(namespace: &str, name: &str, snapshot: &Snapshot) -> Option<WorkloadName> {
    let pod = snapshot.pods.get(namespace, name)?;
    let controller = pod.controller.as_deref()?;
    let workload = workload_of((namespace, name), Some(controller), |key| pod.labels.get(key), snapshot);
    let (kind, name) = if workload.0 == POD.resource.kind { (&*controller.kind, &*controller.name) } else { workload };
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
        let workload = workload_of((namespace, name), pod.controller.as_deref(), |key| pod.labels.get(key), snapshot);
        let (pods, nodes) = found.entry(workload).or_default();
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
