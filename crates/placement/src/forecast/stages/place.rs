//! All of a workload's pods, placed on today's nodes as the scheduler would.

use berth_model::forecast::Victim;

use super::Candidate;
use crate::{
    filters::When,
    forecast::{
        Terms, Workload,
        playout::{self, Playouts},
    },
    packing::{Packing, Seating},
    pod_set::PodSet,
    scheduler::Choice,
    scores::Scores,
    snapshot::NodeSet,
};

pub(super) struct Placement {
    /// With the pods that preempt. It is uncertain if the outcome is left to chance.
    pub packing: Packing,
    /// For each set, how many pods have a node though no one is evicted.
    pub at_once: Vec<u32>,
    /// For each set, the nodes that the scheduler could as well pick.
    pub alternatives: Vec<NodeSet>,
    /// Whether the scheduler leaves pods over that a better packing would place.
    pub is_stuck: bool,
    pub victims: Vec<Victim>,
    /// Without other workloads' pods, if some are left over. This tells `waits` from `unschedulable`.
    pub vacated: Option<Packing>,
}

pub(super) fn place(workload: &Workload, candidates: &[Candidate], seatings: Vec<Seating>, terms: Terms) -> Placement {
    // Which pods are ahead of it rests on its node.
    let is_scored = terms.lands || terms.yields;
    let (packing, alternatives, is_stuck) = match candidates {
        [only] if is_scored && only.count == 1 && only.set.per_node.is_none() && workload.seeking(0) == 1 => {
            let case = workload.case(0);
            let feasible: Vec<_> = case.nodes().in_order(&only.judgement.feasible).collect();
            let choice = (!feasible.is_empty()).then(|| Choice::among(&case, &mut Scores::of(&case), feasible, None));
            let (node, others) = choice.flatten().map(|Choice { node, others }| ((0, node), others)).unzip();
            (Packing::replay(seatings, node), vec![others.unwrap_or_default()], false)
        }
        _ if is_pinned(workload) => {
            let (sets, nodes) = (workload.sets.iter().enumerate(), &workload.snapshot.nodes);
            let moves = sets.flat_map(|(set, own)| own.pins(nodes).map(move |(node, pods)| (set, node, pods)));
            (Packing::dictated(seatings, moves), vec![NodeSet::default(); candidates.len()], false)
        }
        _ => several(workload, candidates, seatings, terms),
    };
    let at_once = workload.placed(&packing.board);
    Placement { packing, at_once, alternatives, is_stuck, victims: Vec::new(), vacated: None }
}

/// Whether Kueue has picked a node for every pod, and left the scheduler no choice.
fn is_pinned(workload: &Workload) -> bool {
    let pins = workload.sets.iter().map(PodSet::pinned_pods);
    workload.all_seeking() > 0 && pins.enumerate().all(|(set, pods)| pods == workload.seeking(set))
}

/// Arithmetic settles most verdicts. The scheduler is played for the rest, and for the landing.
fn several(
    workload: &Workload,
    candidates: &[Candidate],
    seatings: Vec<Seating>,
    terms: Terms,
) -> (Packing, Vec<NodeSet>, bool) {
    let best = Packing::best(seatings.clone());
    let played = (terms.lands || best.is_uncertain).then(|| playout::play(workload, When::Now, &seatings, &best));
    let Some(Playouts { worst, alternatives, is_mixed, .. }) = played.flatten() else {
        let is_open = |one: &&Candidate| one.set.per_node.is_none() && workload.seeking(one.index) > 0;
        let open = candidates.iter().map(|one| Some(one).filter(is_open).map(|one| one.judgement.feasible.clone()));
        return (best, open.map(Option::unwrap_or_default).collect(), false);
    };
    let packing = Packing { is_uncertain: is_mixed, ..Packing::replay(seatings, worst) };
    let is_stuck = (is_mixed || best.board.is_complete()) && !packing.board.is_complete();
    (packing, alternatives, is_stuck)
}

impl Placement {
    pub fn vacate(&mut self, workload: &Workload, seatings: Vec<Seating>) {
        if self.packing.board.is_complete() {
            return;
        }
        let best = Packing::best(seatings.clone());
        // As others leave one by one, a packing may come about that the scheduler would not find in an empty cluster.
        let is_in_doubt = if best.board.is_complete() { self.is_stuck } else { best.is_uncertain };
        let played = is_in_doubt.then(|| playout::play(workload, When::Vacated, &seatings, &best)).flatten();
        self.vacated = Some(played.map_or(best, |played| Packing::replay(seatings, played.best)));
    }
}
