//! What would give a node to the pods that today's nodes do not hold.

use super::{Candidate, admit::Admitted, place::Packings};
use crate::forecast::scale_up::Prospects;

/// How far an autoscaler could grow a set.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// By its own bound and by quota.
    pub allowed: u32,
    /// On today's nodes.
    pub fits: u32,
}

/// Gives each candidate its reach and its prospect. What it returns is about them all.
pub(super) fn remedy(admitted: &Admitted, packings: &Packings, candidates: &mut [Candidate]) -> Prospects {
    let Admitted { workload, quotas, .. } = admitted;
    for one in &mut *candidates {
        one.reach = one.set.most.map(|most| {
            let allowed = most.min(one.count.saturating_add(quotas.headroom(one.index, &workload.counts)));
            Reach { allowed, fits: packings.now.grown(one.index, allowed) }
        });
    }
    if !candidates.iter().any(|one| one.is_cramped(packings)) {
        return Prospects::default();
    }
    let mut prospects = Prospects::of(workload, packings.vacated.as_ref());
    for (one, prospect) in candidates.iter_mut().zip(prospects.sets.drain(..)) {
        one.prospect = Some(prospect);
    }
    prospects
}

impl Candidate<'_> {
    /// Whether today's nodes do not hold it, or all that it may grow to.
    pub(super) fn is_cramped(&self, packings: &Packings) -> bool {
        packings.now.board.waiting(self.index) > 0 || self.reach.is_some_and(|reach| reach.fits < reach.allowed)
    }
}
