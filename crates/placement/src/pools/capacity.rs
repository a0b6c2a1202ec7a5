//! What each pool has free, and what it takes to run there.

use std::{cmp::Reverse, collections::BTreeMap};

use berth_model::{
    StringMap,
    overview::{PoolCapacity, PoolGrowth},
    pool::PoolGrant,
    quantity::Quantity,
    resources::{self, CPU, MEMORY},
    taints::Taint,
};
use itertools::Itertools;

use super::{NODES, Pool, all, selector_of};
use crate::{
    gauges::Gauges,
    snapshot::{NodeSet, Nodes, Snapshot},
};

/// Nodes that share the label that names pools, with what grows them. Either may be missing.
#[derive(Default)]
struct Group {
    selector: StringMap,
    members: NodeSet,
    grower: Option<Pool>,
}

/// Each with its nodes. Those with GPUs come first, and then those with the most free.
pub fn capacities(snapshot: &Snapshot) -> Vec<(PoolCapacity, NodeSet)> {
    let (gauges, nodes) = (Gauges::of(snapshot), &snapshot.nodes);
    let pools =
        groups(snapshot).into_iter().map(|(name, group)| (capacity(name, &group, &gauges, nodes), group.members));
    let rank = |pool: &PoolCapacity| (pool.most_free_gpus.is_some(), pool.meters.gpu.free, pool.meters.cpu.free);
    pools.sorted_by_key(|(pool, _)| Reverse(rank(pool))).collect()
}

/// For a pool as [`capacities`] names it.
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

fn groups(snapshot: &Snapshot) -> BTreeMap<String, Group> {
    let (nodes, label) = (&snapshot.nodes, snapshot.nodes.pool_label());
    let mut groups = BTreeMap::<String, Group>::new();
    for (value, members) in
        nodes.all().iter().into_group_map_by(|node| label.and_then(|(_, column)| column.value_of(*node)))
    {
        let selector = label.zip(value).map(|((key, _), value)| (key.to_string(), value.to_owned()));
        let group =
            Group { selector: selector.into_iter().collect(), members: members.into_iter().collect(), grower: None };
        // No label's value has a space in it.
        groups.insert(value.unwrap_or(if label.is_some() { "other nodes" } else { "all nodes" }).to_owned(), group);
    }
    for pool in all(snapshot) {
        let by_label = label.and_then(|(key, _)| pool.labels.get(&**key)).filter(|value| groups.contains_key(*value));
        let holds_it = |group: &Group| !pool.members.is_empty() && (&pool.members - &group.members).is_empty();
        let by_nodes = || groups.iter().find(|(_, group)| !group.selector.is_empty() && holds_it(group));
        let name = by_label.or_else(|| by_nodes().map(|(name, _)| name)).unwrap_or(&pool.name).clone();
        if !groups.contains_key(&name) {
            // No node is in two rows.
            groups.values_mut().for_each(|other| other.members -= &pool.members);
        }
        let alone = || Group { selector: selector_of(&pool.labels), members: pool.members.clone(), grower: None };
        groups.entry(name).or_insert_with(alone).grower.get_or_insert(pool);
    }
    groups.retain(|_, group| !group.members.is_empty() || group.grower.is_some());
    groups
}

fn capacity(name: String, Group { selector, members, grower }: &Group, gauges: &Gauges, nodes: &Nodes) -> PoolCapacity {
    let (open, meters) = (members.without([&nodes.cordoned, &nodes.down]), gauges.total(members));
    let mut to_come = grower.iter().flat_map(|pool| &pool.sizes).flat_map(|size| size.allocatable.keys());
    let has_gpus = !meters.gpu.allocatable.is_zero() || to_come.any(|name| resources::is_gpu(name));
    PoolCapacity {
        name,
        selector: selector.clone(),
        nodes: members.len(),
        cordoned: (members & &nodes.cordoned).len(),
        down: (members & &nodes.down).len(),
        meters,
        most_free_gpus: has_gpus.then(|| open.iter().map(|node| gauges.on(node).gpu.free).max().unwrap_or_default()),
        growth: grower.as_ref().map(growth),
        template: None,
    }
}

fn growth(pool: &Pool) -> PoolGrowth {
    if let Some(halt) = &pool.halt {
        return PoolGrowth::Halted { reason: halt.reason().to_owned() };
    }
    let least = [(NODES, Quantity::units(1)), (CPU, Quantity::millis(1)), (MEMORY, Quantity::millis(1))];
    match pool.headroom(&pool.used, &least.map(|(name, amount)| (name.to_owned(), amount)).into()) {
        (0, _) => PoolGrowth::AtLimit,
        (nodes, limit) => PoolGrowth::Open { nodes: (limit == Some(NODES)).then_some(nodes) },
    }
}
