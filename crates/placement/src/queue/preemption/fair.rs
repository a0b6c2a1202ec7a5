//! Preemption with fair sharing: whoever borrows the largest share gives way first.

use std::collections::VecDeque;

use super::{Contest, Rival};
use crate::{
    effort,
    queue::{
        books::{Entry, Strategy},
        tree::{Place, Share, Tree},
    },
};

/// The candidates of each queue, with their place in the order of all.
struct Targets<'r, 'a> {
    candidates: Vec<VecDeque<(usize, &'r Rival<'a>)>>,
    is_exhausted: Vec<bool>,
    /// From the claim's queue up to the root.
    own_side: Vec<Place>,
}

impl<'r, 'a> Contest<'_, 'r, 'a> {
    pub(super) fn fair(&mut self, mut candidates: Vec<&'r Rival<'a>>) -> bool {
        let place = self.claim.by.place;
        candidates.sort_by_key(|rival| (!rival.holder.is_evicted, rival.queue == place));
        // Shares are compared as they would be with the claim admitted.
        self.books.charge(place, self.claim.needs, Entry::Take);
        let strategies = self.books.strategies.clone();
        let is_won = match strategies.first().map(|first| self.by_strategy(*first, candidates)) {
            Some(Err(passed_over)) => strategies.len() > 1 && self.by_initial_share(passed_over),
            outcome => outcome.is_some(),
        };
        self.books.charge(place, self.claim.needs, Entry::Free);
        if is_won {
            self.spare_needless(true);
        }
        is_won
    }

    /// Fails with the candidates that the strategy has passed over.
    fn by_strategy(&mut self, strategy: Strategy, candidates: Vec<&'r Rival<'a>>) -> Result<(), Vec<&'r Rival<'a>>> {
        let place = self.claim.by.place;
        let reclaims = !self.books.tree.borrows_any(place, self.claim.short);
        let (mut targets, mut passed_over) = (Targets::new(&self.books.tree, place, candidates), Vec::new());
        while let Some(queue) = targets.next(&self.books.tree) {
            while let Some((_, rival)) = targets.candidates[queue].pop_front() {
                if !(queue == place || reclaims || self.is_fair(strategy, rival, &targets)) {
                    passed_over.push(rival);
                } else if self.wins_by(rival) {
                    return Ok(());
                } else {
                    break;
                }
            }
        }
        Err(passed_over)
    }

    /// Takes at most one more from each queue.
    fn by_initial_share(&mut self, candidates: Vec<&'r Rival<'a>>) -> bool {
        let mut targets = Targets::new(&self.books.tree, self.claim.by.place, candidates);
        while let Some(queue) = targets.next(&self.books.tree) {
            if let Some((_, rival)) = std::mem::take(&mut targets.candidates[queue]).pop_front()
                && self.is_fair(Strategy::LessThanInitialShare, rival, &targets)
                && self.wins_by(rival)
            {
                return true;
            }
        }
        false
    }

    fn is_fair(&mut self, strategy: Strategy, rival: &Rival, targets: &Targets) -> bool {
        let Some([own, other]) = targets.sides(&self.books.tree, rival.queue) else { return false };
        let own = self.books.tree.share(own);
        if strategy == Strategy::LessThanInitialShare {
            return own < self.books.tree.share(other);
        }
        self.books.charge(rival.queue, &rival.usage, Entry::Free);
        let left = self.books.tree.share(other);
        self.books.charge(rival.queue, &rival.usage, Entry::Take);
        own <= left
    }

    fn wins_by(&mut self, victim: &'r Rival<'a>) -> bool {
        self.preempt(victim);
        self.books.charge(self.claim.by.place, self.claim.needs, Entry::Free);
        let fits = self.fits(true);
        self.books.charge(self.claim.by.place, self.claim.needs, Entry::Take);
        fits
    }
}

impl<'r, 'a> Targets<'r, 'a> {
    fn new(tree: &Tree, own: Place, all: Vec<&'r Rival<'a>>) -> Self {
        let mut candidates = vec![VecDeque::new(); tree.members.len()];
        all.into_iter().enumerate().for_each(|(turn, rival)| candidates[rival.queue].push_back((turn, rival)));
        Self { candidates, is_exhausted: vec![false; tree.members.len()], own_side: tree.path(own).collect() }
    }

    /// The queue that is reached by following the largest share down from the root.
    fn next(&mut self, tree: &Tree) -> Option<Place> {
        let mut place = *self.own_side.last()?;
        while !effort::is_spent() {
            let member = &tree.members[place];
            effort::spend(4 * member.children.len());
            let open = member.children.iter().filter(|child| self.is_open(tree, **child));
            let largest =
                open.map(|child| (self.urgency(tree, *child), *child)).reduce(|a, b| if b.0 >= a.0 { b } else { a });
            place = match largest {
                Some((_, child)) => child,
                None if !self.candidates[place].is_empty() => return Some(place),
                None => {
                    self.is_exhausted[place] = true;
                    member.parent?;
                    *self.own_side.last()?
                }
            };
        }
        None
    }

    fn is_open(&self, tree: &Tree, place: Place) -> bool {
        let has_more = if tree.members[place].queue.is_some() {
            !self.candidates[place].is_empty()
        } else {
            !self.is_exhausted[place]
        };
        has_more && (tree.borrows(place) || self.own_side.contains(&place))
    }

    /// Of equal shares a cohort's goes first, and then the queue with the earliest candidate.
    fn urgency(&self, tree: &Tree, place: Place) -> (Share, usize) {
        (tree.share(place), usize::MAX - self.candidates[place].front().map_or(0, |(turn, _)| turn + 1))
    }

    /// The members whose shares are compared: those just below the cohort that the two queues share.
    fn sides(&self, tree: &Tree, queue: Place) -> Option<[Place; 2]> {
        let other = tree.path(queue).take_while(|place| !self.own_side.contains(place)).last()?;
        let own = self.own_side.iter().find(|own| tree.members[**own].parent == tree.members[other].parent)?;
        Some([*own, other])
    }
}
