//! Today's nodes by pool, each pool with what grows it.

use std::{cmp::Reverse, collections::BTreeMap};

use berth_model::{
    StringMap,
    cluster::PoolChoice,
    pool::{PoolGrant, UndeclaredPool},
    taints::Taint,
};
use itertools::Itertools;

use super::{Pool, all, selector_of};
use crate::{
    hardware::Stock,
    snapshot::{NodeSet, POOL_LABELS, Snapshot},
};

/// It may have no nodes, or nothing that grows it.
pub(super) struct Group {
    /// Empty if no label selects just its nodes.
    pub selector: StringMap,
    pub members: NodeSet,
    pub grower: Option<Pool>,
}

/// By name. No node is in two.
pub(super) fn groups(snapshot: &Snapshot) -> BTreeMap<String, Group> {
    let nodes = &snapshot.nodes;
    let group = |(name, _): (&str, usize)| {
        let selector = nodes.pool_label(name).into_iter().map(|(key, value)| (key.to_owned(), value.to_owned()));
        (name.to_owned(), Group { selector: selector.collect(), members: nodes.in_pool(name), grower: None })
    };
    let mut groups: BTreeMap<_, _> = nodes.pools.values().map(group).collect();
    for pool in all(snapshot) {
        let by_label =
            POOL_LABELS.into_iter().find_map(|key| pool.labels.get(key)).filter(|it| groups.contains_key(*it));
        let is_named = |group: &Group| POOL_LABELS.into_iter().any(|key| group.selector.contains_key(key));
        let holds_it = |group: &Group| !pool.members.is_empty() && (&pool.members - &group.members).is_empty();
        let by_nodes = || groups.iter().find(|(_, group)| is_named(group) && holds_it(group));
        let name = by_label.or_else(|| by_nodes().map(|(name, _)| name)).unwrap_or(&pool.name).clone();
        if !groups.contains_key(&name) {
            groups.values_mut().for_each(|other| other.members -= &pool.members);
        }
        let alone = || Group { selector: selector_of(&pool.labels), members: pool.members.clone(), grower: None };
        groups.entry(name).or_insert_with(alone).grower.get_or_insert(pool);
    }
    groups.retain(|_, group| !group.members.is_empty() || group.grower.is_some());
    groups
}

/// The largest first.
pub(crate) fn choices(snapshot: &Snapshot) -> Vec<PoolChoice> {
    let is_known = |group: &Group| !group.members.is_empty() || group.grower.as_ref().is_some_and(Pool::has_known_size);
    let choices = groups(snapshot).into_iter().filter(|(_, group)| is_known(group)).map(|(name, group)| {
        let label = group.selector.iter().exactly_one().ok();
        PoolChoice { name, selector: label.map(|(key, value)| format!("{key}={value}")), nodes: group.members.len() }
    });
    choices.sorted_by_key(|choice| Reverse(choice.nodes)).collect()
}

/// The pools of which nothing says that they can grow, the largest first.
pub fn without_grower(snapshot: &Snapshot) -> Vec<UndeclaredPool> {
    let (stock, nodes) = (Stock::of(snapshot), &snapshot.nodes);
    let pools = groups(snapshot).into_iter().filter(|(_, group)| group.grower.is_none()).filter_map(|(name, group)| {
        let node = nodes.name(nodes.in_order(&group.members).next()?).to_string();
        let accelerators = stock.among(&group.members).into_iter().map(|supply| supply.model).collect();
        Some(UndeclaredPool { name, nodes: group.members.len(), accelerators, node })
    });
    pools.sorted_by_key(|pool| Reverse(pool.nodes)).collect()
}

/// For a pool as [`capacities`](super::capacities) names it.
pub fn grant(name: &str, snapshot: &Snapshot) -> Option<PoolGrant> {
    let mut others = groups(snapshot);
    let Group { selector, members, grower } = others.remove(name).filter(|group| !group.selector.is_empty())?;
    let tainted = &snapshot.nodes.taints;
    let present = tainted.iter().filter(|(_, nodes)| !(*nodes & &members).is_empty()).map(|(taint, _)| taint);
    let taints = present.chain(grower.iter().flat_map(|pool| &pool.taints));
    let taints =
        taints.filter(|taint| taint.effect.refuses_pods() && !taint.is_passing()).unique().cloned().collect_vec();
    let is_own = |taint: &&Taint| {
        let nodes = tainted.get(taint).cloned().unwrap_or_default();
        let mut growers = others.values().filter_map(|other| other.grower.as_ref());
        nodes.iter().eq(members.iter()) && growers.all(|pool| !pool.taints.contains(taint))
    };
    Some(PoolGrant { pool: name.to_owned(), selector, own_taint: taints.iter().find(is_own).cloned(), taints })
}
