use std::sync::Arc;

use super::saturated;
use crate::snapshot::{LabelColumn, NodeId, NodeSet};

/// No domain may get more than `max_skew` matching pods ahead of the emptiest.
#[derive(Clone)]
pub(crate) struct Spread {
    pub topology: Arc<LabelColumn>,
    /// Whether each of the workload's sets has pods that match.
    pub(super) counted_sets: Vec<bool>,
    counts_itself: bool,
    /// Only pods on these nodes count, and only their domains can be the emptiest.
    eligible: NodeSet,
    /// Matching pods by domain; `None` for a domain without an eligible node.
    counts: Vec<Option<i64>>,
    /// The most pods that a domain may hold beyond the floor, and still take this one.
    slack: i64,
    /// With too few domains, the floor stays at zero as if there were one more.
    has_enough_domains: bool,
    floor: i64,
    domains_at_floor: usize,
}

impl Spread {
    pub fn new(
        topology: Arc<LabelColumn>,
        eligible: NodeSet,
        slack: i64,
        min_domains: usize,
        counted_sets: Vec<bool>,
        set: usize,
    ) -> Self {
        let mut counts = vec![None; topology.domain_count()];
        eligible.iter().filter_map(|node| topology.domain_of(node)).for_each(|domain| counts[domain] = Some(0));
        let domains = counts.iter().flatten().count();
        Self {
            topology,
            counts_itself: counted_sets[set],
            counted_sets,
            eligible,
            counts,
            slack,
            has_enough_domains: domains >= min_domains,
            floor: 0,
            domains_at_floor: domains,
        }
    }

    pub(super) fn room(&self, node: NodeId) -> u32 {
        self.room_in(self.topology.domain_of(node))
    }

    pub(super) fn refused(&self, nodes: &NodeSet) -> NodeSet {
        self.topology.select(nodes, |domain| self.room_in(domain) == 0)
    }

    fn room_in(&self, domain: Option<usize>) -> u32 {
        // A node without the label is ruled out under a reason of its own.
        let Some(domain) = domain else { return u32::MAX };
        let floor = if self.has_enough_domains { self.floor } else { 0 };
        match floor + self.slack - self.counts[domain].unwrap_or_default() {
            ..0 => 0,
            spare if self.counts_itself => saturated(spare + 1),
            _ => u32::MAX,
        }
    }

    pub fn add(&mut self, node: NodeId, pods: i64) {
        let domain = self.topology.domain_of(node).filter(|_| self.eligible.contains(node));
        let Some(count) = domain.and_then(|domain| self.counts[domain].as_mut()) else { return };
        self.domains_at_floor -= usize::from(*count == self.floor);
        *count += pods;
        if *count < self.floor {
            (self.floor, self.domains_at_floor) = (*count, 1);
        } else if *count == self.floor {
            self.domains_at_floor += 1;
        } else if self.domains_at_floor == 0 {
            self.floor = self.counts.iter().flatten().copied().min().unwrap_or_default();
            self.domains_at_floor = self.counts.iter().filter(|count| **count == Some(self.floor)).count();
        }
    }
}
