//! The labels, taints and resources that forms offer. Those that only a pool's new nodes would have count no nodes.

use std::{cmp::Reverse, collections::BTreeMap};

use berth_model::{
    cluster::{LabelChoice, NodeChoices, TaintChoice},
    resources,
    selector::Relation,
};
use itertools::Itertools;

use crate::{pools, snapshot::Snapshot};

const MOST_CHOICES: usize = 100;

pub fn node_choices(snapshot: &Snapshot) -> NodeChoices {
    let (nodes, pools) = (&snapshot.nodes, pools::all(snapshot));
    let mut labels: BTreeMap<&str, Vec<(&str, usize)>> = BTreeMap::new();
    for (key, column) in &nodes.labels {
        labels.insert(
            key,
            column.values().k_smallest_by_key(MOST_CHOICES, |&(value, nodes)| (Reverse(nodes), value)).collect(),
        );
    }
    for pool in &pools {
        let lists = pool.choices.iter().filter(|choice| choice.operator == Relation::In);
        for (key, value) in
            pool.labels.iter().chain(lists.flat_map(|list| list.values.iter().map(|value| (&list.key, value))))
        {
            let values = labels.entry(key).or_default();
            values.extend(values.iter().all(|(known, _)| known != value).then_some((value.as_str(), 0)));
        }
    }
    let choice = |key: &str, values: &[(&str, usize)]| LabelChoice {
        key: key.to_owned(),
        values: values.iter().map(|(value, nodes)| ((*value).to_owned(), *nodes)).collect(),
    };

    let taints = nodes.taints.iter().map(|(taint, nodes)| (taint, nodes.len()));
    let taints =
        taints.chain(pools.iter().flat_map(|pool| &pool.taints).map(|taint| (taint, 0))).unique_by(|(taint, _)| *taint);
    let taints = taints
        .filter(|(taint, _)| !taint.is_passing())
        .map(|(taint, nodes)| TaintChoice { taint: taint.clone(), nodes });
    let of_pools =
        pools.iter().flat_map(|pool| &pool.sizes).flat_map(|size| size.allocatable.keys()).map(String::as_str);
    let extended = nodes.allocatable.resources().chain(of_pools).filter(|name| resources::is_extended(name));
    NodeChoices {
        labels: labels.iter().map(|(key, values)| choice(key, values)).collect(),
        pools: pools::choices(snapshot).into_iter().take(MOST_CHOICES).collect(),
        taints: taints.sorted_by_key(|choice| Reverse(choice.nodes)).take(MOST_CHOICES).collect(),
        extended_resources: extended.unique().map(str::to_owned).collect(),
    }
}
