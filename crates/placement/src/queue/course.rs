//! A request's Workloads, admitted one after another until one has to wait.

use super::{
    attempt::{self, Attempt},
    books::{Books, Entry},
    charge::Charged,
    order::Claimant,
};
use crate::{
    effort,
    snapshot::{Amount, Holder, Seat},
};

/// Once its victims are gone, Kueue judges a workload anew, and may preempt more.
const MOST_ROUNDS: usize = 8;

/// What becomes of one lot.
pub(super) struct Course<'a> {
    pub admitted: Vec<Attempt<'a>>,
    pub victims: Vec<&'a Holder>,
    /// The attempt of the first Workload that has to wait.
    pub stopped: Option<Attempt<'a>>,
    /// It has to wait only because the quota is kept for another queue.
    pub is_overtaken: bool,
    /// How many like the first the quota that it got would hold.
    pub headroom: u32,
}

impl<'a> Course<'a> {
    /// What is admitted stays in the books. `yields` is whether other queues may have their turn first.
    pub fn run(books: &mut Books<'a>, by: Claimant, copies: u32, sets: &[Charged], yields: bool) -> Self {
        let mut course =
            Self { admitted: Vec::new(), victims: Vec::new(), stopped: None, is_overtaken: false, headroom: 0 };
        while course.admitted.len() < copies as usize && !effort::is_spent() {
            let (mut attempt, mut victims) = (attempt::persist(books, by, sets), Vec::new());
            for _ in 0..MOST_ROUNDS {
                if !attempt.victims.is_empty() {
                    attempt.victims.iter().for_each(|victim| books.evict(victim));
                    victims.append(&mut attempt.victims);
                    attempt = attempt::persist(books, by, sets);
                }
            }
            let fits = attempt.succeeds() && attempt.victims.is_empty();
            course.is_overtaken = fits && yields && by.is_overtaken(books, &attempt);
            if !fits || course.is_overtaken {
                course.stopped = Some(attempt);
                break;
            }
            let needs = attempt.needs();
            if course.admitted.is_empty() {
                let times = needs
                    .iter()
                    .filter_map(|(line, amount)| books.tree.available(by.place, *line).checked_div(*amount));
                course.headroom = times.min().unwrap_or(Amount::MAX).try_into().unwrap_or(u32::MAX);
            }
            books.charge(by.place, &needs, Entry::Take);
            books.seat(
                &attempt.placed.iter().map(|one| one.seat.clone()).collect::<Vec<Seat>>(),
                Entry::Take,
                |_, _| {},
            );
            course.victims.extend(victims);
            course.admitted.push(attempt);
        }
        course
    }
}
