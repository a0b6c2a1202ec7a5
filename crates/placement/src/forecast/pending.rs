//! The pods that already wait, as far as they want the same nodes.

use berth_k8s::Pod;
use berth_model::{
    forecast::{Code, Finding, Verdict},
    words,
};
use itertools::Itertools;

use super::{SetOutlook, scale_up::Plan};
use crate::{
    filters::{Case, IncomingPod, When},
    snapshot::{NodeSet, Snapshot},
};

/// These keep the search quick, however many wait and however many nodes there are.
const MOST_RIVALS: usize = 32;
const MOST_CONTESTED_NODES: usize = 32;

/// The pods that come before `own` in the scheduler's queue: one of each controller, and how many it stands for.
pub(super) fn ahead<'a>(snapshot: &'a Snapshot, own: &Pod) -> Vec<(usize, &'a Pod)> {
    let ahead = snapshot.waiting.values().map(|pod| &**pod).filter(|pod| {
        let is_itself = (&pod.metadata.name, &pod.metadata.namespace) == (&own.metadata.name, &own.metadata.namespace);
        priority(pod) >= priority(own) && pod.spec.scheduling_gates.is_empty() && !is_itself
    });
    let alike = ahead.dedup_by_with_count(|a, b| {
        a.metadata.controller().is_some() && a.metadata.controller() == b.metadata.controller()
    });
    alike.take(MOST_RIVALS).collect()
}

pub(super) fn priority(pod: &Pod) -> i32 {
    pod.spec.priority.unwrap_or_default()
}

pub(super) fn warnings(case: &Case, set: &SetOutlook, plan: Option<&Plan>) -> impl Iterator<Item = Finding> + use<> {
    let rivals = ahead(case.snapshot, case.pod());
    [pods_ahead(case, set, plan, &rivals), preemptible(case, set, &rivals)].into_iter().flatten()
}

fn pods_ahead(case: &Case, set: &SetOutlook, plan: Option<&Plan>, rivals: &[(usize, &Pod)]) -> Option<Finding> {
    let plan = plan.filter(|_| set.verdict == Verdict::Scales);
    let case = &plan.map_or(*case, |plan| case.on(&plan.snapshot, case.among));
    let contested: NodeSet = match set.verdict {
        _ if rivals.is_empty() => return None,
        Verdict::Scales => plan?.new_nodes().iter().take(MOST_CONTESTED_NODES).collect(),
        Verdict::Waits => set.possible().iter().take(MOST_CONTESTED_NODES).collect(),
        // With a node to spare for each of them, none can take this set's place.
        Verdict::Fits
            if set.feasible.len() < set.landing.len() + rivals.iter().map(|(pods, _)| pods).sum::<usize>() =>
        {
            landed(set)
        }
        _ => return None,
    };
    // While this set waits for room, so may a rival. A nominated one has room on its way.
    let is_patient = |pod: &Pod| set.verdict == Verdict::Waits || !pod.status.nominated_node_name.is_empty();
    let when = |pod| if is_patient(pod) { When::Vacated } else { When::Now };
    let pods: usize =
        rivals.iter().filter(|(_, pod)| could_use(case, pod, &contested, when(pod))).map(|(pods, _)| pods).sum();
    (pods > 0).then(|| {
        let pods = words::count(pods, "pending pod");
        Code::PendingPodsAhead.says(format!("{pods} ahead of {} may take the room first.", set.name))
    })
}

/// Once the rest of a node's room comes free, a pod that outranks this set evicts it.
fn preemptible(case: &Case, set: &SetOutlook, rivals: &[(usize, &Pod)]) -> Option<Finding> {
    let outranks = |pod: &Pod| priority(pod) > priority(case.pod()) && pod.spec.preemption_policy != "Never";
    let threats = rivals.iter().filter(|(_, pod)| outranks(pod) && could_use(case, pod, &landed(set), When::Vacated));
    let pods: usize = threats.map(|(pods, _)| pods).sum();
    (pods > 0).then(|| {
        let pods = words::count(pods, "pending pod");
        Code::Preemptible
            .says(format!("{} could be preempted: {pods} of a higher priority could use its nodes.", set.name))
    })
}

fn landed(set: &SetOutlook) -> NodeSet {
    set.landing.iter().map(|(node, _)| *node).take(MOST_CONTESTED_NODES).collect()
}

fn could_use(case: &Case, pod: &Pod, nodes: &NodeSet, when: When) -> bool {
    let workload = [IncomingPod::new(pod.clone())];
    let rival = Case { among: nodes, workload: &workload, set: 0, when, ..*case };
    let suited = nodes.without(rival.barriers().iter().map(|barrier| &barrier.nodes));
    let requests = &rival.incoming().footprint.requests;
    suited.iter().any(|node| requests.iter().all(|(name, needs)| rival.load().free(case.nodes(), name, node) >= *needs))
}
