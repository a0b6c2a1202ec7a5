//! Prefers the domains with the fewest matching pods, for each constraint that says `ScheduleAnyway`.

use std::sync::Arc;

use berth_k8s::SpreadConstraint;

use super::{MAX_SCORE, Plugin};
use crate::{
    filters::{Case, eligible},
    snapshot::{LabelColumn, NodeId, NodeSet},
    well_known::HOSTNAME,
};

struct Spreads {
    constraints: Vec<Constraint>,
    /// The nodes that are scored. Any other gets nothing.
    labelled: NodeSet,
}

struct Constraint {
    topology: Arc<LabelColumn>,
    is_by_node: bool,
    slack: f64,
    /// Only pods on these nodes count.
    eligible: NodeSet,
    /// Matching pods, by node position or by domain.
    counts: Vec<i64>,
    /// Whether each of the workload's sets has pods that match.
    counted_sets: Vec<bool>,
}

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let soft = || case.pod().spec.topology_spread_constraints.iter().filter(|constraint| !constraint.is_hard());
    soft().next()?;
    // By default a node without a zone still counts for the spread over nodes.
    let required = soft().filter(|_| !case.incoming().has_system_spread);
    let labelled = required.fold(case.nodes().all().clone(), |all, constraint| {
        case.nodes().column(&constraint.topology_key).select(&all, |domain| domain.is_some())
    });
    let constraints = soft().map(|constraint| Constraint::of(case, constraint, &labelled)).collect();
    Some(Box::new(Spreads { constraints, labelled }))
}

impl Constraint {
    fn of(case: &Case, given: &SpreadConstraint, labelled: &NodeSet) -> Self {
        let (topology, is_by_node) = (case.nodes().column(&given.topology_key), given.topology_key == HOSTNAME);
        let selector = given.label_selector.as_ref().filter(|selector| !selector.is_empty());
        let mut constraint = Self {
            counts: vec![0; if is_by_node { case.nodes().positions() } else { topology.domain_count() }],
            topology,
            is_by_node,
            slack: f64::from(given.max_skew) - 1.0,
            eligible: if is_by_node { labelled.clone() } else { &eligible(case, given) & labelled },
            counted_sets: case.per_set(|other| selector.is_some_and(|it| it.matches_map(&other.pod.metadata.labels))),
        };
        let seats = selector.into_iter().flat_map(|selector| case.load().matching(case.namespace(), selector));
        seats.filter(|(seat, _)| !seat.is_terminating).for_each(|(seat, pods)| constraint.add(seat.node, pods.into()));
        constraint
    }

    /// Where a node's pods are counted, if it has the label.
    fn place_of(&self, node: NodeId) -> Option<usize> {
        self.topology.domain_of(node).map(|domain| if self.is_by_node { node.index() } else { domain })
    }

    fn add(&mut self, node: NodeId, pods: i64) {
        if let Some(place) = self.place_of(node).filter(|_| self.eligible.contains(node)) {
            self.counts[place] += pods;
        }
    }

    /// A pod counts for more where there are many domains to choose from.
    fn weight(&self, scored: impl Iterator<Item = NodeId>) -> f64 {
        let domains = if self.is_by_node {
            scored.count()
        } else {
            // To lack the label is one more domain.
            let mut is_seen = vec![false; self.topology.domain_count() + 1];
            scored.for_each(|node| is_seen[self.topology.domain_of(node).map_or(0, |domain| domain + 1)] = true);
            is_seen.into_iter().filter(|is_seen| *is_seen).count()
        };
        (domains as f64 + 2.0).ln()
    }
}

impl Plugin for Spreads {
    fn score(&mut self, nodes: &[NodeId], scores: &mut [i64]) {
        let scored = || nodes.iter().copied().filter(|node| self.labelled.contains(*node));
        let weights: Vec<_> = self.constraints.iter().map(|constraint| constraint.weight(scored())).collect();
        let crowding = |node| {
            let each = self.constraints.iter().zip(&weights);
            let each =
                each.filter_map(|(one, weight)| Some(one.counts[one.place_of(node)?] as f64 * weight + one.slack));
            (each.sum::<f64>() + 0.5) as i64
        };
        let (mut least, mut most) = (i64::MAX, 0);
        for (score, &node) in scores.iter_mut().zip(nodes).filter(|(_, node)| self.labelled.contains(**node)) {
            *score = crowding(node);
            (least, most) = (least.min(*score), most.max(*score));
        }
        for (score, &node) in scores.iter_mut().zip(nodes) {
            *score = match most {
                _ if !self.labelled.contains(node) => 0,
                0 => MAX_SCORE,
                _ => MAX_SCORE * (most + least - *score) / most,
            };
        }
    }

    fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        self.constraints.iter_mut().filter(|one| one.counted_sets[set]).for_each(|one| one.add(node, pods));
    }
}
