//! The labels, taints and resources that forms offer.

use std::{cmp::Reverse, sync::Arc};

use berth_model::{
    resources,
    views::{LabelChoice, NodeChoices, TaintChoice},
};
use itertools::Itertools;

use crate::snapshot::{LabelColumn, Nodes};

const MOST_CHOICES: usize = 100;

pub fn node_choices(nodes: &Nodes) -> NodeChoices {
    let choice = |(key, column): (&Arc<str>, &Arc<LabelColumn>)| {
        let common = column.values().k_smallest_by_key(MOST_CHOICES, |&(value, nodes)| (Reverse(nodes), value));
        LabelChoice { key: key.to_string(), values: common.map(|(value, nodes)| (value.to_owned(), nodes)).collect() }
    };
    let taints = nodes.taints.iter().filter(|(taint, _)| !taint.is_passing());
    let taints = taints.map(|(taint, nodes)| TaintChoice { taint: taint.clone(), nodes: nodes.len() });
    let extended = nodes.allocatable.resources().filter(|name| resources::is_extended(name));
    NodeChoices {
        labels: nodes.labels.iter().map(choice).collect(),
        pools: nodes.pool_label().map(choice),
        taints: taints.sorted_by_key(|choice| Reverse(choice.nodes)).take(MOST_CHOICES).collect(),
        extended_resources: extended.map(str::to_owned).collect(),
    }
}
