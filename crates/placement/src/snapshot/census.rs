//! Where the pods with given labels are, so that a selector need not visit every pod.

use std::sync::Arc;

use imbl::{HashMap, OrdSet};
use itertools::{Either, Itertools};

use super::{
    Labels, NodeId,
    tally::{Counts, Move, Tally, revise},
};
use crate::api::LabelSelector;

/// One namespace's bound pods, in cohorts that have the same labels.
#[derive(Clone, Default)]
pub(super) struct Census {
    cohorts: HashMap<Arc<Labels>, Tally<Seat>>,
    /// Each cohort under each of its labels' values.
    by_value: OrdSet<(Arc<str>, Arc<Labels>)>,
}

/// The place that a pod holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seat {
    pub node: NodeId,
    pub is_terminating: bool,
}

impl Census {
    /// The seats of the pods that a selector matches, each with a number of pods. A seat may come more than once.
    pub fn matching<'a>(&'a self, selector: &'a LabelSelector) -> impl Iterator<Item = (Seat, u32)> {
        let matches = |labels: &Labels| selector.matches(|key| labels.get(key));
        let cohorts = match selector.demand() {
            Some((key, values)) => {
                let candidates = values.iter().unique().flat_map(move |value| self.labelled(key, value));
                Either::Left(
                    candidates.filter(move |labels| matches(labels)).filter_map(|labels| self.cohorts.get(labels)),
                )
            }
            None => {
                Either::Right(self.cohorts.iter().filter(move |(labels, _)| matches(labels)).map(|(_, seats)| seats))
            }
        };
        cohorts.flat_map(Tally::iter)
    }

    fn labelled<'a>(&'a self, key: &'a str, value: &'a str) -> impl Iterator<Item = &'a Arc<Labels>> {
        let from_first = self.by_value.range((Arc::<str>::from(value), Arc::<Labels>::default())..);
        let with_value = from_first.take_while(move |(own, _)| **own == *value).map(|(_, labels)| labels);
        with_value.filter(move |labels| labels.get(key) == Some(value))
    }

    pub fn count(&mut self, labels: &Arc<Labels>, seat: Seat, direction: Move) {
        let cohorts = self.cohorts.len();
        revise(&mut self.cohorts, labels.clone(), |seats| seats.count(seat, direction));
        if self.cohorts.len() != cohorts {
            for entry in labels.values().map(|value| (value.clone(), labels.clone())) {
                match direction {
                    Move::In => self.by_value.insert(entry),
                    Move::Out => self.by_value.remove(&entry),
                };
            }
        }
    }
}

impl Counts for Census {
    fn is_empty(&self) -> bool {
        self.cohorts.is_empty()
    }
}
