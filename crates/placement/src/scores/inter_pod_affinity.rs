//! Prefers the domains with pods that this one likes, or that like it, and shuns those with the opposite.

use std::{collections::BTreeMap, sync::Arc};

use itertools::Itertools;

use super::{MAX_SCORE, Plugin};
use crate::{
    filters::{Case, nodes_of_matches, selects},
    snapshot::{LabelColumn, NodeId, Pull},
};

/// By topology key.
struct Affinities<'a>(BTreeMap<&'a str, Topology>);

struct Topology {
    column: Arc<LabelColumn>,
    /// By domain.
    sums: Vec<i64>,
    /// What one pod of each of the workload's sets adds to its domain.
    by_set: Vec<i64>,
}

pub(super) fn plugin<'a>(case: &Case<'a>) -> Option<Box<dyn Plugin + 'a>> {
    let (args, incoming) = (case.args("InterPodAffinity"), case.incoming());
    let own =
        incoming.footprint.pulls.iter().filter_map(|pull| Some((&pull.term, i64::from(pull.weight?)))).collect_vec();
    if own.is_empty() && args.is_some_and(|args| args.ignore_preferred_terms_of_existing_pods) {
        return None;
    }
    let of_required = args.and_then(|args| args.hard_pod_affinity_weight).map_or(1, i64::from);
    let towards_us =
        |pull: &Pull| selects(case, &pull.term, incoming).then(|| pull.weight.map_or(of_required, i64::from));

    let mut all = Affinities(BTreeMap::new());
    for &(term, weight) in &own {
        let topology = all.topology(case, &term.topology_key);
        let matches = nodes_of_matches(case, std::slice::from_ref(term));
        matches.into_iter().for_each(|(node, pods)| topology.add(node, weight * i64::from(pods)));
        case.workload
            .iter()
            .positions(|other| selects(case, term, other))
            .for_each(|set| topology.by_set[set] += weight);
    }
    for (pull, nodes) in case.load().pulls(case.namespace()) {
        let Some(weight) = towards_us(pull) else { continue };
        let topology = all.topology(case, &pull.term.topology_key);
        nodes.for_each(|(node, pods)| topology.add(node, weight * i64::from(pods)));
    }
    for (set, other) in case.workload.iter().enumerate() {
        for (pull, weight) in other.footprint.pulls.iter().filter_map(|pull| Some((pull, towards_us(pull)?))) {
            all.topology(case, &pull.term.topology_key).by_set[set] += weight;
        }
    }
    if all.0.is_empty() { None } else { Some(Box::new(all)) }
}

impl<'a> Affinities<'a> {
    fn topology(&mut self, case: &Case, key: &'a str) -> &mut Topology {
        self.0.entry(key).or_insert_with(|| {
            let column = case.nodes().column(key);
            Topology { sums: vec![0; column.domain_count()], by_set: vec![0; case.workload.len()], column }
        })
    }
}

impl Topology {
    fn add(&mut self, node: NodeId, weight: i64) {
        if let Some(domain) = self.column.domain_of(node) {
            self.sums[domain] += weight;
        }
    }
}

impl Plugin for Affinities<'_> {
    fn score(&mut self, nodes: &[NodeId], scores: &mut [i64]) {
        scores.fill(0);
        for Topology { column, sums, .. } in self.0.values() {
            for (score, node) in scores.iter_mut().zip(nodes) {
                *score += column.domain_of(*node).map_or(0, |domain| sums[domain]);
            }
        }
        let (least, most) = scores.iter().copied().minmax().into_option().unwrap_or_default();
        let range = (most - least).max(1) as f64;
        scores.iter_mut().for_each(|score| *score = (MAX_SCORE as f64 * ((*score - least) as f64 / range)) as i64);
    }

    fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        self.0.values_mut().for_each(|topology| topology.add(node, topology.by_set[set] * pods));
    }
}
