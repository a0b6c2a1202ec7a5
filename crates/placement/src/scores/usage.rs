//! How full a node would be with the pod on it, which two plugins score.

use berth_k8s::Weighted;
use berth_model::resources::{CPU, EPHEMERAL_STORAGE, MEMORY, PODS};

use super::Plugin;
use crate::{
    filters::Case,
    snapshot::{Footprint, NodeId, PodInfo},
};

/// Whether a container without requests counts as using a little.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counting {
    Requested,
    NonZero,
}

/// One resource that the node has.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    /// With the pod.
    pub requested: i64,
    /// Without it.
    pub before: i64,
    pub allocatable: i64,
    pub weight: i64,
}

pub(super) struct Usage<'a, F> {
    columns: Vec<Column<'a>>,
    counting: Counting,
    set: usize,
    formula: F,
    /// By node position. A node's score lasts until a pod comes or goes.
    scores: Vec<Option<u8>>,
}

struct Column<'a> {
    resource: &'a str,
    weight: i64,
    allocatable: &'a [i64],
    requested: Vec<i64>,
    /// For one pod of each set.
    costs: Vec<i64>,
}

impl Counting {
    fn of(self, pod: &Footprint, resource: &str) -> i64 {
        match self {
            Self::Requested => pod.request(resource),
            Self::NonZero => pod.non_zero_request(resource),
        }
    }
}

impl<'a, F: Fn(&[Fill]) -> i64> Usage<'a, F> {
    /// Without `resources` it is about CPU and memory.
    pub fn new(case: &Case<'a>, resources: &'a [Weighted], counting: Counting, formula: F) -> Self {
        let usual = [(CPU, 1), (MEMORY, 1)].into_iter().filter(|_| resources.is_empty());
        let weights = resources.iter().map(|one| (one.name.as_str(), one.weight())).chain(usual);
        // A device counts only for a pod that asks for it.
        let counts = |name: &str| {
            [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&name)
                || (name != PODS && case.incoming().footprint.request(name) > 0)
        };
        let columns = weights.filter(|(name, _)| counts(name)).map(|(resource, weight)| {
            let is_assumed = counting == Counting::NonZero && [CPU, MEMORY].contains(&resource);
            let sums = if is_assumed { &case.load().non_zero_requested } else { &case.load().requested };
            let mut requested = sums.of(resource).to_vec();
            requested.resize(case.nodes().positions(), 0);
            let costs = case.per_set(|other| counting.of(&other.footprint, resource));
            Column { resource, weight, allocatable: case.nodes().allocatable.of(resource), requested, costs }
        });
        Self {
            columns: columns.collect(),
            counting,
            set: case.set,
            formula,
            scores: vec![None; case.nodes().positions()],
        }
    }

    pub fn is_asked_for(&self) -> bool {
        self.columns.iter().any(|column| column.costs[self.set] > 0)
    }

    fn change(&mut self, node: NodeId, amount: impl Fn(&Column) -> i64) {
        for column in &mut self.columns {
            column.requested[node.index()] = column.requested[node.index()].saturating_add(amount(column));
        }
        self.scores[node.index()] = None;
    }
}

impl<F: Fn(&[Fill]) -> i64> Plugin for Usage<'_, F> {
    fn score(&mut self, nodes: &[NodeId], scores: &mut [i64]) {
        let mut fills = Vec::new();
        for (score, node) in scores.iter_mut().zip(nodes.iter().map(|node| node.index())) {
            let known = self.scores[node].get_or_insert_with(|| {
                fills.clear();
                fills.extend(self.columns.iter().filter_map(|column| {
                    let allocatable = column.allocatable.get(node).copied().filter(|amount| *amount > 0)?;
                    let requested = column.requested[node].saturating_add(column.costs[self.set]);
                    Some(Fill { requested, before: column.requested[node], allocatable, weight: column.weight })
                }));
                (self.formula)(&fills).try_into().unwrap_or_default()
            });
            *score = (*known).into();
        }
    }

    fn observe(&mut self, set: usize, node: NodeId, pods: i64) {
        self.change(node, |column| column.costs[set].saturating_mul(pods));
    }

    fn relieve(&mut self, node: NodeId, pod: &PodInfo) {
        let counting = self.counting;
        self.change(node, |column| -counting.of(&pod.footprint, column.resource));
    }
}
