//! Which workload a pod belongs to.

use std::collections::{BTreeMap, BTreeSet, HashSet};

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
    let Some(controller) = controller else { return (POD.name(), pod) };
    let Ancestry { controllers, is_whole } = snapshot.ancestry(namespace, controller);
    let is_workload = |owner: &Owner| kinds::is_known(&owner.kind, snapshot);
    // A pod that makes pods, such as Spark's driver, may be a workload's own.
    let is_top = is_whole && controllers.last().is_some_and(|last| last.kind != POD.name() && is_workload(last));
    let known = controllers.into_iter().take_while(|owner| is_workload(owner)).last();
    let traced = || labelled(&label, snapshot).or_else(|| suffixed(known.filter(|_| !is_whole)?, &label));
    let traced = if is_top { None } else { traced() };
    traced.or(known.map(|owner| (&*owner.kind, &*owner.name))).unwrap_or((POD.name(), pod))
}

/// A label may name a workload that is several controllers up.
fn labelled<'a>(label: &impl Fn(&str) -> Option<&'a str>, snapshot: &'a Snapshot) -> Option<(&'a str, &'a str)> {
    let coded = kinds::built_in().iter().find_map(|parent| match parent.lineage()? {
        Lineage::Through { trace: Trace::Label(key), .. } => Some((parent.name(), label(key)?)),
        _ => None,
    });
    coded.or_else(|| kinds::labelled(label, snapshot))
}

/// The workload behind a controller that the snapshot lacks, as its name tells.
fn suffixed<'a>(controller: &'a Owner, label: &impl Fn(&str) -> Option<&'a str>) -> Option<(&'a str, &'a str)> {
    kinds::built_in().iter().find_map(|parent| match parent.lineage()? {
        Lineage::Through { trace: Trace::Suffix(key), .. } if parent.passes(&controller.kind) => {
            Some((parent.name(), controller.name.strip_suffix(label(key)?)?.strip_suffix('-')?))
        }
        _ => None,
    })
}

/// Whether a pod is one of the workload that an owner reference names.
pub(crate) fn belongs((namespace, name): (&str, &str), pod: &PodInfo, workload: &Owner, snapshot: &Snapshot) -> bool {
    if workload.kind == POD.name() {
        return workload.name == name;
    }
    let Some(controller) = pod.controller.as_deref() else { return false };
    let ancestry = snapshot.ancestry(namespace, controller);
    let is_own = ancestry.includes(&workload.kind, &workload.name, &workload.uid);
    if ancestry.controllers.iter().all(|owner| owner.kind != workload.kind)
        && labelled(&|key| pod.labels.get(key), snapshot) == Some((&workload.kind, &workload.name))
    {
        return true;
    }
    if let Some(is_own) = is_own {
        return is_own;
    }
    // Operators name what they make after the workload. One that Berth does not know may make any kind.
    let rest = controller.name.strip_prefix(&workload.name);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        && kinds::named(&workload.kind, snapshot).is_none_or(|kind| kind.passes(&controller.kind))
}

/// The names of the pods of some workloads, each given by its kind and name.
pub(crate) fn pods_of<'a>(namespace: &str, workloads: &HashSet<(&str, &str)>, snapshot: &'a Snapshot) -> Vec<&'a str> {
    let pods = snapshot.pods.within(namespace).collect::<Vec<_>>();
    // One controller's pods are neighbours by name.
    let siblings = pods.chunk_by(|(_, a), (_, b)| a.controller == b.controller).flat_map(|pods| {
        let (_, first) = pods[0];
        let above = first.controller.iter().flat_map(|controller| snapshot.ancestry(namespace, controller).controllers);
        let mut above =
            above.map(|owner| (&*owner.kind, &*owner.name)).chain(labelled(&|key| first.labels.get(key), snapshot));
        let is_own = above.any(|owner| workloads.contains(&owner));
        pods.iter().map(|(name, _)| *name).filter(move |name| is_own || workloads.contains(&(POD.name(), *name)))
    });
    siblings.collect()
}

/// What people would call a pod's controller: its workload, or the controller itself if that is no kind of Berth's.
pub fn maker_of(namespace: &str, name: &str, snapshot: &Snapshot) -> Option<WorkloadName> {
    let pod = snapshot.pods.get(namespace, name)?;
    let controller = pod.controller.as_deref()?;
    let workload = workload_of((namespace, name), Some(controller), |key| pod.labels.get(key), snapshot);
    let (kind, name) = if workload.0 == POD.name() { (&*controller.kind, &*controller.name) } else { workload };
    Some(WorkloadName { kind: kind.to_owned(), name: name.to_owned() })
}

/// The controllers of a namespace's pods that are of no kind of Berth's, such as Argo's Workflow.
pub fn foreign_owners(namespace: &str, snapshot: &Snapshot) -> Vec<WorkloadName> {
    let is_foreign = |owner: Option<&Owner>| owner.is_some_and(|owner| !kinds::is_known(&owner.kind, snapshot));
    let owners = snapshot.pods.controlled_by(namespace, is_foreign).map(|(_, pod)| pod);
    let owners = owners.filter(|pod| labelled(&|key| pod.labels.get(key), snapshot).is_none());
    let owners = owners.filter_map(|pod| pod.controller.as_deref());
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
