//! Where the pods with given labels are, so that a selector need not visit every pod.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, LazyLock},
};

use berth_k8s::LabelSelector;
use imbl::{OrdMap, OrdSet};
use itertools::{Either, Itertools};

use super::{
    Labels, NodeId,
    counter::{Counter, Counts, Move},
};

/// One namespace's bound pods, in cohorts that share their labels.
#[derive(Clone, Default)]
pub(super) struct Census {
    cohorts: OrdMap<CohortId, (Arc<Labels>, Counter<Seat>)>,
    /// Each cohort under the [`digest`] of each of its labels.
    by_label: OrdSet<(u64, CohortId)>,
}

/// The address of a cohort's labels, which is far quicker to look up than their text. The cohort keeps them alive.
type CohortId = usize;

/// The place that a pod holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seat {
    pub node: NodeId,
    pub is_terminating: bool,
}

impl Census {
    /// The seats of the pods that a selector matches, each with a number of pods. A seat may come more than once.
    pub fn matching<'a>(&'a self, selector: &'a LabelSelector) -> impl Iterator<Item = (Seat, u32)> {
        let cohorts = match selector.demand() {
            Some((key, values)) => {
                Either::Left(values.iter().unique().flat_map(move |value| self.labelled(key, value)))
            }
            None => Either::Right(self.cohorts.values()),
        };
        let demands_no_more =
            selector.demand().is_some() && selector.match_labels.len() + selector.match_expressions.len() == 1;
        let matches = cohorts.filter(move |(labels, _)| demands_no_more || selector.matches(|key| labels.get(key)));
        matches.flat_map(|(_, seats)| seats.iter())
    }

    fn labelled(&self, key: &str, value: &str) -> impl Iterator<Item = &(Arc<Labels>, Counter<Seat>)> {
        let label = digest(key, value);
        let entries = self.by_label.range((label, CohortId::MIN)..=(label, CohortId::MAX));
        entries.filter_map(|(.., cohort)| self.cohorts.get(cohort))
    }

    pub fn count(&mut self, labels: &Arc<Labels>, seat: Seat, direction: Move) {
        let cohort = Arc::as_ptr(labels).addr();
        let entries = labels.pairs().map(|(key, value)| (digest(key, value), cohort));
        let (_, seats) = self.cohorts.entry(cohort).or_insert_with(|| (labels.clone(), Counter::default()));
        let is_new = seats.is_empty();
        seats.count(seat, direction);
        if seats.is_empty() {
            self.cohorts.remove(&cohort);
            entries.for_each(|entry| _ = self.by_label.remove(&entry));
        } else if is_new {
            self.by_label.extend(entries);
        }
    }
}

/// Far smaller and quicker to compare than the text. Its key is secret, so no one can make two labels collide.
fn digest(key: &str, value: &str) -> u64 {
    static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    HASHER.hash_one((key, value))
}

impl Counts for Census {
    fn is_empty(&self) -> bool {
        self.cohorts.is_empty()
    }
}
