//! Pods that already wait are ahead in the scheduler's queue, and get their room first.

use std::cmp::Reverse;

use berth_k8s::Pod;
use berth_model::forecast::{Code, Verdict};
use itertools::Itertools;

use super::rollout;
use crate::{
    forecast::{Assessment, Terms, pending, stages},
    pod_set::{Origin, PodSet},
    snapshot::{NodeSet, Pending, Rival, Snapshot},
};

/// Each takes a forecast. Of more, those count that select the same nodes and come first.
const MOST_RIVALS: usize = 32;

pub(super) fn assess(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    let mut alone = rollout::assess(today, sets, terms);
    let is_contested = alone.warnings.iter().any(|warning| warning.code == Code::PendingPodsAhead);
    let is_new = sets.iter().all(|set| set.origin != Origin::Stored);
    if !(terms.yields && is_contested && is_new && alone.verdict().starts()) {
        return alone;
    }
    // One that the scheduler has refused stays where it is, unless this workload frees room or asks for new nodes.
    let changes_room =
        alone.verdict() == Verdict::Scales || sets.iter().any(|set| set.replaces.len() > set.stays.len());
    let lowest = alone.aftermath.pods.iter().map(|one| &one.pod).min_by_key(|pod| pending::priority(pod));
    let view = stages::view(today, sets);
    let mut rivals = lowest.map(|own| pending::ahead(&view, own, sets)).unwrap_or_default();
    rivals.retain(|(_, Pending { pod, .. })| {
        pod.status.nominated_node_name.is_empty() && (changes_room || pod.scheduling_failure().is_none())
    });
    if rivals.is_empty() {
        return alone;
    }
    if rivals.len() > MOST_RIVALS {
        let mut wanted = NodeSet::default();
        alone.sets.iter().for_each(|set| wanted |= &set.possible());
        wanted |= &alone.aftermath.view.nodes.imagined;
        rivals = first_for(&wanted, &rivals, &alone.aftermath.view);
    }
    rivals.sort_by_key(|&(_, rival)| turn(&rival.pod));
    let crowded = today.after(&rivals, || serve(&rivals, today));
    let mut behind = rollout::assess(&crowded, sets, terms);
    if behind.verdict() <= alone.verdict() {
        return alone;
    }
    for (set, today) in behind.sets.iter_mut().zip(alone.sets.drain(..)) {
        (set.feasible, set.busy, set.refused) = (today.feasible, today.busy, today.refused);
    }
    behind.warnings.extend(alone.warnings.into_iter().filter(|warning| warning.code == Code::PendingPodsAhead));
    behind
}

/// The cluster once the pods that have waited longer than `own`, or outrank it, have taken what they can of `freed` nodes.
pub(in crate::forecast) fn after_earlier(cluster: &Snapshot, own: &Pod, freed: &NodeSet) -> Snapshot {
    let mut rivals = pending::ahead(cluster, own, &[]);
    rivals.retain(|(_, Pending { pod, .. })| pod.status.nominated_node_name.is_empty() && turn(pod) < turn(own));
    serve(&first_for(freed, &rivals, cluster), cluster)
}

/// In their turns.
fn first_for<'a>(nodes: &NodeSet, rivals: &[Rival<'a>], cluster: &Snapshot) -> Vec<Rival<'a>> {
    let selecting = pending::selecting(rivals, nodes, cluster).flat_map(|(run, _)| run);
    selecting.copied().k_smallest_by_key(MOST_RIVALS, |&(_, rival)| turn(&rival.pod)).collect()
}

/// The cluster once each has got what it can.
fn serve(rivals: &[Rival], today: &Snapshot) -> Snapshot {
    let (mut cluster, mut left_over) = (today.clone(), Vec::<&Pending>::new());
    for &(pods, rival @ Pending { pod, info, .. }) in rivals {
        if left_over.iter().any(|earlier| rival.has_wishes_of(earlier) && rival.needs_no_less_than(earlier)) {
            continue;
        }
        let set = PodSet::stored("", pods as u32, Pod::clone(pod));
        let aftermath = stages::assess(&cluster, &[set], Terms::IN_TURN).aftermath;
        if aftermath.nodes(0).count() < pods && info.is_interchangeable(&pod.metadata.namespace, &cluster) {
            left_over.push(rival);
        }
        cluster = aftermath.settled(&pod.metadata.name);
    }
    cluster
}

fn turn(pod: &Pod) -> impl Ord + use<'_> {
    (Reverse(pending::priority(pod)), pod.metadata.created(), &pod.metadata.namespace, &pod.metadata.name)
}
