//! What would give a node to the pods that today's nodes do not hold.

use super::{Admitted, Candidate, place::Placement};
use crate::{
    forecast::{Pools, Terms, scale_up::Prospects},
    pools,
    snapshot::Snapshot,
};

/// How far an autoscaler could grow a set.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// By its own bound and by quota.
    pub allowed: u32,
    /// On today's nodes.
    pub fits: u32,
}

/// Gives each candidate its reach and its prospect. What it returns is about them all.
pub(super) fn remedy(
    admitted: &Admitted,
    placement: &Placement,
    candidates: &mut [Candidate],
    terms: Terms,
) -> Prospects {
    let Admitted { workload, quotas, .. } = admitted;
    for one in &mut *candidates {
        one.reach = one.set.most.map(|most| {
            let allowed = most.min(one.count.saturating_add(quotas.headroom(one.index, &workload.counts)));
            let staying = workload.staying(one.index);
            Reach { allowed, fits: staying + placement.packing.grown(one.index, allowed.saturating_sub(staying)) }
        });
    }
    if terms.pools == Pools::None || !candidates.iter().any(|one| one.is_cramped(placement)) {
        return Prospects::default();
    }
    // Pods that find a node are bound by the time that a pool grows. Among pods that are alike it rarely matters which.
    let cleared = placement.cleared(workload.snapshot);
    let is_bound = workload.sets.len() > 1 || placement.is_stuck || !placement.victims.is_empty();
    let bound = is_bound.then(|| workload.after(&placement.packing.board, &cleared));
    let mut pools = pools::all(workload.snapshot);
    // One that is at its limit may have room on the nodes that it adds for earlier work.
    pools.retain(|pool| terms.pools == Pools::All || !workload.snapshot.nodes.imagined.is_empty() || pool.can_grow());
    let mut prospects =
        Prospects::of(&pools, workload, bound.as_ref(), &placement.packing.board, placement.vacated.as_ref());
    for (one, prospect) in candidates.iter_mut().zip(prospects.sets.drain(..)) {
        one.prospect = Some(prospect);
    }
    prospects
}

impl Placement {
    /// The view without the victims.
    pub fn cleared(&self, view: &Snapshot) -> Snapshot {
        if self.victims.is_empty() {
            return view.clone();
        }
        view.without_pods(self.victims.iter().map(|victim| (&*victim.namespace, &*victim.name)))
    }
}

impl Candidate<'_> {
    /// Whether today's nodes do not hold it, or all that it may grow to.
    pub(super) fn is_cramped(&self, placement: &Placement) -> bool {
        placement.packing.board.waiting(self.index) > 0 || self.reach.is_some_and(|reach| reach.fits < reach.allowed)
    }
}
