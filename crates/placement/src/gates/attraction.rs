use std::sync::Arc;

use crate::snapshot::{LabelColumn, NodeId};

/// A node must share each of some domains with a matching pod.
#[derive(Clone)]
pub(crate) struct Attraction {
    /// For each term, its label and the matching pods by domain.
    terms: Vec<(Arc<LabelColumn>, Vec<i64>)>,
    total: i64,
    /// Whether each of the workload's sets has pods that match.
    pub(super) drawing_sets: Vec<bool>,
    draws_itself: bool,
}

impl Attraction {
    pub fn new(topologies: impl Iterator<Item = Arc<LabelColumn>>, drawing_sets: Vec<bool>, set: usize) -> Self {
        let terms = topologies.map(|topology| (topology.clone(), vec![0; topology.domain_count()])).collect();
        Self { terms, total: 0, draws_itself: drawing_sets[set], drawing_sets }
    }

    /// While no pod matches, the label by which the first will decide where the rest can go.
    pub fn undecided(&self) -> Option<&LabelColumn> {
        let topologies = self.terms.iter().map(|(topology, _)| &**topology);
        topologies.max_by_key(|topology| topology.domain_count()).filter(|_| self.total == 0)
    }

    pub(super) fn room(&self, node: NodeId) -> u32 {
        // Pods that follow each other could never start, were the first not free to go anywhere.
        let is_first = self.total == 0 && self.draws_itself;
        let is_met = |(topology, counts): &(Arc<LabelColumn>, Vec<i64>)| {
            topology.domain_of(node).is_some_and(|domain| is_first || counts[domain] > 0)
        };
        if self.terms.iter().all(is_met) { u32::MAX } else { 0 }
    }

    pub fn add(&mut self, node: NodeId, pods: i64) {
        for (topology, counts) in &mut self.terms {
            if let Some(domain) = topology.domain_of(node) {
                counts[domain] += pods;
                self.total += pods;
            }
        }
    }
}
