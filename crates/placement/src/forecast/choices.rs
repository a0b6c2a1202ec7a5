//! The labels, taints and resources that forms offer.

use std::cmp::Reverse;

use berth_model::{
    resources,
    views::{LabelChoice, NodeChoices, TaintChoice},
};
use itertools::Itertools;

use crate::snapshot::Nodes;

const MOST_CHOICES: usize = 100;

/// Kubernetes puts these taints on nodes in trouble; they mark no pool.
const CONDITION_TAINTS: &str = "node.kubernetes.io/";

pub fn node_choices(nodes: &Nodes) -> NodeChoices {
    let labels = nodes.labels.iter().map(|(key, column)| {
        let common = column.values().k_smallest_by_key(MOST_CHOICES, |&(value, nodes)| (Reverse(nodes), value));
        LabelChoice { key: key.to_string(), values: common.map(|(value, nodes)| (value.to_owned(), nodes)).collect() }
    });
    let taints = nodes.taints.iter().filter(|(taint, _)| !taint.key.starts_with(CONDITION_TAINTS));
    let taints = taints.map(|(taint, nodes)| TaintChoice { taint: taint.clone(), nodes: nodes.len() });
    let extended = nodes.allocatable.resources().filter(|name| resources::is_extended(name));
    NodeChoices {
        labels: labels.collect(),
        taints: taints.sorted_by_key(|choice| Reverse(choice.nodes)).take(MOST_CHOICES).collect(),
        extended_resources: extended.map(str::to_owned).collect(),
    }
}
