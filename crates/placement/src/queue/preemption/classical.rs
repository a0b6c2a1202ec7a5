//! Preemption without fair sharing: a queue takes back what it has lent, and then preempts by priority.

use berth_k8s::kueue::PreemptionPolicy;
use itertools::Itertools;

use super::{Contest, Rival};
use crate::queue::tree::Place;

/// By what right a rival may be preempted, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Right {
    /// The claim is within the quota of its side of the tree, and the rival borrows from that.
    Reclaim,
    /// The rival borrows, and so would the claim's side.
    Priority,
    SameQueue,
}

impl<'r, 'a> Contest<'_, 'r, 'a> {
    pub(super) fn classical(&mut self, candidates: Vec<&'r Rival<'a>>) -> bool {
        let (rights, by) = (self.rights(), self.claim.by);
        let candidates = candidates.into_iter().filter_map(|rival| Some((self.right_over(rival, &rights)?, rival)));
        let candidates = candidates.sorted_by_key(|(right, rival)| (!rival.holder.is_evicted, *right)).collect_vec();
        let has = |wanted| candidates.iter().any(|(right, _)| *right == wanted);
        let borrowing = &by.queue.spec.preemption.borrow_within_cohort;
        let is_forbidden = borrowing.policy == PreemptionPolicy::Never;
        let mut accounts = self.claim.short.iter().map(|line| self.books.tree.account(by.place, *line));
        let is_under_quota = accounts.all(|account| account.used < account.quota);
        let rounds: &[bool] = match (has(Right::Reclaim), has(Right::Priority)) {
            (false, false) => &[true],
            _ if is_forbidden && !is_under_quota => &[true],
            (false, true) if is_forbidden => &[false, true],
            _ => &[true, false],
        };
        let yields_to_a_borrower = |Rival { holder, .. }: &Rival| {
            let is_low = borrowing.max_priority_threshold.is_none_or(|threshold| holder.priority <= threshold);
            !is_forbidden && is_low && holder.priority < by.rank.priority
        };
        for &may_borrow in rounds {
            for &(right, rival) in &candidates {
                let is_allowed = right != Right::Priority || !may_borrow || yields_to_a_borrower(rival);
                // Earlier victims may have brought its queue back within its quota.
                if is_allowed && self.right_over(rival, &rights).is_some() {
                    self.preempt(rival);
                    if self.fits(may_borrow) {
                        self.spare_needless(may_borrow);
                        return true;
                    }
                }
            }
            self.spare_all();
        }
        false
    }

    /// For each member from the claim's queue up to the root, its right over the rest of what is under that.
    fn rights(&self) -> Vec<(Place, Right)> {
        let (tree, mut left, mut right) = (&self.books.tree, self.claim.needs.to_vec(), Right::SameQueue);
        let rights = tree.path(self.claim.by.place).map(|place| {
            let is_within = left.iter().all(|(line, amount)| !tree.account(place, *line).borrows_with(*amount));
            left.iter_mut().for_each(|(line, amount)| *amount = (*amount - tree.account(place, *line).spare()).max(0));
            let above = if is_within || right == Right::Reclaim { Right::Reclaim } else { Right::Priority };
            (place, std::mem::replace(&mut right, above))
        });
        rights.collect()
    }

    /// `None` unless everything between a rival and the cohort that it shares with the claim borrows.
    fn right_over(&self, rival: &Rival, rights: &[(Place, Right)]) -> Option<Right> {
        let tree = &self.books.tree;
        for place in tree.path(rival.queue) {
            match rights.iter().find(|(own, _)| *own == place) {
                Some((_, right)) => return Some(*right),
                None if !tree.borrows_any(place, self.claim.short) => break,
                None => {}
            }
        }
        None
    }
}
