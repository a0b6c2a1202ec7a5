//! The workloads that Kueue would preempt to admit one.

mod classical;
mod fair;

use berth_k8s::kueue::PreemptionPolicy;

use super::{
    books::{Books, Entry, Rival},
    order::Claimant,
    topology::{Gauge, Seating},
    tree::Line,
};
use crate::{effort, snapshot::Amount};

/// What a workload has to be given.
#[derive(Clone, Copy)]
pub(super) struct Claim<'a> {
    pub by: Claimant<'a>,
    /// Each line once.
    pub needs: &'a [(Line, Amount)],
    /// Only a workload that uses one of these is worth preempting.
    pub short: &'a [Line],
    pub seating: &'a Seating<'a>,
}

/// Takes rivals out of the books until a claim fits.
struct Contest<'c, 'r, 'a> {
    books: &'c mut Books<'a>,
    claim: Claim<'c>,
    gauges: Vec<Gauge<'c>>,
    victims: Vec<&'r Rival<'a>>,
}

/// Empty if no preemption would admit it. The books end as they were.
pub(super) fn victims<'r, 'a>(books: &mut Books<'a>, rivals: &'r [Rival<'a>], claim: Claim) -> Vec<&'r Rival<'a>> {
    effort::spend(4 * rivals.len());
    let policies = &claim.by.queue.spec.preemption;
    let candidates = rivals.iter().filter(|rival| {
        let is_own = rival.queue == claim.by.place;
        claim.may_preempt(rival, if is_own { policies.within_cluster_queue } else { policies.reclaim_within_cohort })
            && rival.usage.iter().any(|(line, _)| claim.short.contains(line))
            && (is_own || books.tree.borrows_any(rival.queue, claim.short))
            && !books.is_gone(rival.holder)
    });
    let candidates: Vec<_> = candidates.collect();
    if candidates.is_empty() {
        return Vec::new();
    }
    let mut contest = Contest { gauges: claim.seating.gauges(books), books, claim, victims: Vec::new() };
    let is_won =
        if contest.books.strategies.is_empty() { contest.classical(candidates) } else { contest.fair(candidates) };
    let victims = contest.spare_all();
    if is_won { victims } else { Vec::new() }
}

impl Claim<'_> {
    fn may_preempt(&self, Rival { holder, .. }: &Rival, policy: PreemptionPolicy) -> bool {
        match policy {
            PreemptionPolicy::Never => false,
            PreemptionPolicy::Any => true,
            PreemptionPolicy::LowerPriority => holder.priority < self.by.rank.priority,
            PreemptionPolicy::LowerOrNewerEqualPriority => {
                self.by.rank.is_ahead_of(holder.priority, holder.queued_since)
            }
        }
    }
}

impl<'r, 'a> Contest<'_, 'r, 'a> {
    fn book(&mut self, rival: &Rival, entry: Entry) {
        self.books.charge(rival.queue, &rival.usage, entry);
        if !self.gauges.is_empty() {
            let gauges = &mut self.gauges;
            self.books
                .seat(&rival.holder.seats, entry, |site, leaf| gauges.iter_mut().for_each(|one| one.note(site, leaf)));
        }
    }

    fn preempt(&mut self, rival: &'r Rival<'a>) {
        self.book(rival, Entry::Free);
        self.victims.push(rival);
    }

    fn fits(&mut self, may_borrow: bool) -> bool {
        let (tree, place) = (&self.books.tree, self.claim.by.place);
        let has_quota = |&(line, amount): &(Line, Amount)| {
            amount <= tree.available(place, line) && (may_borrow || !tree.account(place, line).borrows_with(amount))
        };
        self.claim.needs.iter().all(has_quota)
            && self.gauges.iter().all(Gauge::is_enough)
            && (self.claim.seating.is_plain() || (!effort::is_spent() && self.claim.seating.find(self.books).is_ok()))
    }

    /// Puts back each victim that the later ones have made needless.
    fn spare_needless(&mut self, may_borrow: bool) {
        for turn in (0..self.victims.len().saturating_sub(1)).rev() {
            let victim = self.victims[turn];
            self.book(victim, Entry::Take);
            if self.fits(may_borrow) {
                self.victims.swap_remove(turn);
            } else {
                self.book(victim, Entry::Free);
            }
        }
    }

    fn spare_all(&mut self) -> Vec<&'r Rival<'a>> {
        let victims = std::mem::take(&mut self.victims);
        victims.iter().for_each(|victim| self.book(victim, Entry::Take));
        victims
    }
}
