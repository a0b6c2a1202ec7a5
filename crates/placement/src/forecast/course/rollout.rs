//! An update whose old pods go only as new ones come.

use std::{cmp::Reverse, collections::HashSet};

use berth_model::{
    forecast::{Code, Verdict},
    words,
};
use itertools::Itertools;

use crate::{
    devices::held_by,
    effort,
    filters::{Claimed, When},
    forecast::{Assessment, Terms, stages},
    pod_set::{Pace, PodSet, Stay},
    snapshot::{NodeId, NodeSet, PodInfo, Snapshot},
};

/// In a larger rollout the youngest pod goes first. Ranking takes time with the square of it.
const MOST_RANKED: usize = 200;

pub(super) fn assess(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    let mut at_last = stages::assess(today, sets, terms);
    if at_last.verdict() > Verdict::Waits || sets.iter().all(|set| serving(set, today).is_empty()) {
        return at_last;
    }
    let keeping = sets.iter().map(|set| PodSet { keeps: names(&serving(set, today)), ..set.clone() }).collect_vec();
    let (on_the_way, advice) = match (sets, keeping.as_slice()) {
        ([set @ PodSet { pace: Pace::Rolling { unavailable }, .. }], [keeping]) => {
            let Roll { moves, kept, alternatives } = roll(today, keeping, *unavailable);
            if kept.is_empty() {
                if at_last.verdict() == Verdict::Fits && moves.len() == set.count as usize {
                    at_last.sets[0].landing = NodeId::tally(moves.into_iter().map(|node| (node, 1)));
                    at_last.sets[0].alternatives = alternatives;
                }
                return at_last;
            }
            let stay = |node| Stay { pod: String::new(), node: today.nodes.name(node).to_string() };
            let advice = format!(
                "With maxUnavailable at {unavailable}, {} must go on running until another new one is ready.",
                words::count(kept.len(), "old pod")
            );
            let (count, stays) = (moves.len() as u32 + 1, moves.into_iter().map(stay).collect());
            (vec![PodSet { count, stays, keeps: kept, ..set.clone() }], advice)
        }
        _ => (keeping, "The old pods go only once the new ones are ready.".to_owned()),
    };
    let mut stalled = stages::assess(today, &on_the_way, terms);
    if stalled.verdict() <= at_last.verdict() && stalled.doubts.len() <= at_last.doubts.len() {
        return at_last;
    }
    if !stalled.verdict().starts() {
        stalled
            .errors
            .insert(0, Code::RolloutStalls.says(format!("A new pod cannot start beside the old ones. {advice}")));
    }
    for (set, whole) in stalled.sets.iter_mut().zip(&at_last.sets) {
        (set.count, set.verdict) = (whole.count, set.verdict.max(whole.verdict));
    }
    stalled
}

/// The old pods that the controller keeps for as long as it has to, the first to go last.
fn serving<'a>(set: &PodSet, today: &'a Snapshot) -> Vec<(&'a str, &'a PodInfo)> {
    if !matches!(set.pace, Pace::Rolling { .. } | Pace::Beside) {
        return Vec::new();
    }
    let staying: HashSet<_> = set.stays.iter().map(|stay| &stay.pod).collect();
    let old = set.replaces.iter().filter(|name| !staying.contains(name));
    let old = old.filter_map(|name| today.pods.entry(&set.pod.metadata.namespace, name));
    old.filter(|(_, pod)| pod.is_serving()).sorted_by_key(|(name, pod)| (pod.started, Reverse(*name))).collect()
}

fn names(pods: &[(&str, &PodInfo)]) -> Vec<String> {
    pods.iter().map(|(name, _)| (*name).to_owned()).collect()
}

/// How far a Deployment's rollout gets on today's nodes.
struct Roll {
    /// The node of each new pod.
    moves: Vec<NodeId>,
    /// The old pods that are left.
    kept: Vec<String>,
    alternatives: NodeSet,
}

/// `maxSurge` only sets the speed: the rollout goes on as long as one more pod finds room.
fn roll(today: &Snapshot, set: &PodSet, unavailable: u32) -> Roll {
    let sets = std::slice::from_ref(set);
    let view = stages::view(today, sets);
    let stages::Admitted { workload, mut quotas, .. } = stages::admit(sets, &view, today);
    let open = workload.judge(&workload.case(0)).0.open;
    let mut scheduler = workload.scheduler(When::Now, [open].into_iter());
    let (mut old, mut moves) = (serving(set, today), workload.stays[0].clone());
    // Whether a new pod gets the disk that the old ones hold is for the stages to say.
    let has_disk = Claimed::by(&workload.incoming[0].pod, &view).any(|one| !one.is_template && one.is_disk(&view));
    loop {
        let needed = (set.count.saturating_sub(unavailable) as usize).saturating_sub(moves.len());
        while old.len() > needed {
            // A ReplicaSet first gives up the pods of the node that has the most of the Deployment's.
            let next = (old.len() + moves.len() <= MOST_RANKED).then(|| {
                let crowds = old.iter().filter_map(|(_, pod)| pod.seat()).chain(moves.iter().copied()).counts();
                old.iter().position_max_by_key(|(_, pod)| pod.seat().and_then(|node| crowds.get(&node)))
            });
            let (name, pod) = old.remove(next.flatten().unwrap_or(old.len() - 1));
            scheduler.evict(&set.pod.metadata.namespace, pod);
            let claims = held_by(&set.pod.metadata.namespace, name, &view).into_iter();
            claims.filter(|claim| claim.status.reserved_for.len() == 1).for_each(|claim| scheduler.release(claim));
            quotas.release(pod);
        }
        let is_due = !has_disk && moves.len() < set.count as usize && quotas.headroom(0, &[moves.len() as u32]) > 0;
        match (is_due && !effort::is_spent()).then(|| scheduler.schedule(0)).flatten() {
            Some(node) => moves.push(node),
            None => return Roll { moves, kept: names(&old), alternatives: scheduler.alternatives.swap_remove(0) },
        }
    }
}
