//! The pods that already wait, as far as they want the same nodes.

use std::cell::LazyCell;

use berth_k8s::Pod;
use berth_model::{
    forecast::{Code, Finding, Verdict},
    words,
};
use itertools::Itertools;

use super::{SetOutlook, scale_up::Plan};
use crate::{
    filters::{Case, IncomingPod, When},
    pod_set::PodSet,
    snapshot::{NodeSet, Pending, Rival, Snapshot},
};

/// It keeps the search quick, however many nodes there are.
const MOST_CONTESTED_NODES: usize = 32;

/// The pods that come before `own` in the scheduler's queue. None of its workload's `sets` does.
pub(super) fn ahead<'a>(snapshot: &'a Snapshot, own: &Pod, sets: &[PodSet]) -> Vec<Rival<'a>> {
    let stored = sets.iter().filter_map(|PodSet { pod: Pod { metadata, .. }, count, .. }| {
        let (namespace, name) = (&metadata.namespace, &metadata.name);
        Some((snapshot.waiting.get(namespace, name)?, snapshot.pods.get(namespace, name)?, *count as usize))
    });
    let mut stored = stored.collect_vec();
    let ahead = snapshot
        .pending()
        .iter()
        .filter(|Pending { info, .. }| info.footprint.priority >= priority(own) && info.constraints.gates.is_empty());
    let mut others = |group: &Pending| {
        let own = stored.iter_mut().filter(|(pod, info, _)| group.is_like(pod, info));
        own.fold(group.pods, |others, (.., uncounted)| {
            let here = others.min(*uncounted);
            *uncounted -= here;
            others - here
        })
    };
    ahead.map(|group| (others(group), group)).filter(|(pods, _)| *pods > 0).collect()
}

pub(super) fn priority(pod: &Pod) -> i32 {
    pod.spec.priority.unwrap_or_default()
}

/// Those whose selector matches one of the nodes, in runs that have the same wishes, each with the nodes that it matches.
pub(super) fn selecting<'a, 'b>(
    rivals: &'a [Rival<'b>],
    nodes: &'a NodeSet,
    snapshot: &'a Snapshot,
) -> impl Iterator<Item = (&'a [Rival<'b>], NodeSet)> {
    let runs = rivals.chunk_by(|(_, a), (_, b)| a.has_wishes_of(b));
    let runs = runs.map(|run| (run, snapshot.nodes.selected_among(nodes, &run[0].1.info.constraints.node_selector)));
    runs.filter(|(_, selected)| !selected.is_empty())
}

pub(super) fn warnings(
    case: &Case,
    sets: &[PodSet],
    set: &SetOutlook,
    plan: Option<&Plan>,
) -> impl Iterator<Item = Finding> + use<> {
    let rivals = ahead(case.snapshot, case.pod(), sets);
    [pods_ahead(case, set, plan, &rivals), preemptible(case, set, &rivals)].into_iter().flatten()
}

fn pods_ahead(case: &Case, set: &SetOutlook, plan: Option<&Plan>, rivals: &[Rival]) -> Option<Finding> {
    let plan = plan.filter(|_| set.verdict == Verdict::Scales);
    let case = &plan.map_or(*case, |plan| case.on(&plan.snapshot, case.among));
    let contested: NodeSet = match set.verdict {
        _ if rivals.is_empty() => return None,
        Verdict::Scales => plan?.new_nodes().iter().take(MOST_CONTESTED_NODES).collect(),
        Verdict::Waits => set.possible().iter().take(MOST_CONTESTED_NODES).collect(),
        Verdict::Fits => landed(set),
        _ => return None,
    };
    // While this set waits for room, so may a rival. A nominated one has room on its way.
    let is_patient = |pod: &Pod| set.verdict == Verdict::Waits || !pod.status.nominated_node_name.is_empty();
    let pods = could_use(case, rivals, &contested, |pod| if is_patient(pod) { When::Vacated } else { When::Now });
    // With a node to spare for each of them, none can take this set's place.
    let has_enough = || {
        let all = selecting(rivals, &set.feasible, case.snapshot).flat_map(|(run, _)| run);
        set.verdict == Verdict::Fits && set.feasible.len() >= set.landing.len() + count(all)
    };
    (pods > 0 && !has_enough()).then(|| {
        let pods = words::count(pods, "pending pod");
        Code::PendingPodsAhead.says(format!("{pods} ahead of {} may take the room first.", set.name))
    })
}

/// Once the rest of a node's room comes free, a pod that outranks this set evicts it.
fn preemptible(case: &Case, set: &SetOutlook, rivals: &[Rival]) -> Option<Finding> {
    let outranks = |Pending { pod, info, .. }: &Pending| {
        info.footprint.priority > priority(case.pod()) && pod.spec.preemption_policy != "Never"
    };
    let threats = rivals.iter().copied().filter(|(_, group)| outranks(group)).collect_vec();
    let pods = could_use(case, &threats, &landed(set), |_| When::Vacated);
    (pods > 0).then(|| {
        let pods = words::count(pods, "pending pod");
        Code::Preemptible
            .says(format!("{} could be preempted: {pods} of a higher priority could use its nodes.", set.name))
    })
}

fn landed(set: &SetOutlook) -> NodeSet {
    set.landing.iter().map(|(node, _)| *node).take(MOST_CONTESTED_NODES).collect()
}

fn count<'a>(rivals: impl Iterator<Item = &'a Rival<'a>>) -> usize {
    rivals.map(|(pods, _)| pods).sum()
}

/// How many of the rivals one of the nodes suits, and has room for.
fn could_use(case: &Case, rivals: &[Rival], nodes: &NodeSet, when: impl Fn(&Pod) -> When) -> usize {
    let has_room = |Pending { pod, info, .. }: &Pending, nodes: &NodeSet| {
        let (load, requests) = (Case { when: when(pod), ..*case }.load(), &info.footprint.requests);
        nodes.iter().any(|node| requests.iter().all(|(name, needs)| load.free(case.nodes(), name, node) >= *needs))
    };
    let able = selecting(rivals, nodes, case.snapshot).map(|(run, selected)| {
        let suiting = |Pending { pod, .. }: &Pending| {
            let workload = [IncomingPod::new(Pod::clone(pod))];
            let rival = Case { among: &selected, workload: &workload, set: 0, ..*case };
            selected.without(rival.barriers().iter().map(|barrier| &barrier.nodes))
        };
        let suiting_all = LazyCell::new(|| suiting(run[0].1));
        let is_shared = run.iter().all(|(_, group)| !group.info.is_tied_to_namespace());
        count(run.iter().filter(|(_, group)| {
            has_room(group, &selected)
                && if is_shared { has_room(group, &suiting_all) } else { has_room(group, &suiting(group)) }
        }))
    });
    able.sum()
}
