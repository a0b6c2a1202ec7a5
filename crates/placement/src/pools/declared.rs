//! Pools that an admin declares, with what the Cluster Autoscaler's status says of them.

use berth_k8s::{AutoscalerStatus, DeclaredPool, NodeGroup};
use berth_model::{
    StringMap,
    pool::{Declaration, PoolSource},
    quantity::Quantity,
    resources::{PODS, Resources},
    selector::{Relation, Requirement},
};
use itertools::Itertools;

use super::{Halt, NODES, Pool, Size, selector_of, well_known};
use crate::snapshot::Snapshot;

/// The kubelet's default.
const PODS_PER_NODE: i64 = 110;

pub(super) fn pool(object: &DeclaredPool, snapshot: &Snapshot) -> Pool {
    let (spec, groups) = (&object.spec, node_groups(object, snapshot));
    let members = snapshot.nodes.selected(&selector_of(&spec.labels));
    let total = |number: fn(&NodeGroup) -> u32| groups.iter().map(|group| i64::from(number(group))).sum::<i64>();
    let most = if groups.is_empty() { spec.max_nodes.into() } else { total(|group| group.health.max_size) };
    let used = total(|group| group.health.cloud_provider_target).max(members.len() as i64);

    let mut labels: StringMap = well_known::USUAL.map(|(key, value)| (key.to_owned(), value.to_owned())).into();
    labels.extend(spec.labels.clone());
    let zones = Requirement { key: well_known::ZONE.to_owned(), operator: Relation::In, values: spec.zones.clone() };
    let daemons = members.iter().next().map(|node| snapshot.daemon_load.requested.quantities_on(node));
    Pool {
        name: object.metadata.name.clone(),
        source: PoolSource::Declared,
        labels,
        choices: Vec::from_iter((!spec.zones.is_empty()).then_some(zones)),
        taints: spec.taints.clone(),
        sizes: vec![Size { daemons: daemons.unwrap_or_default(), ..size(spec) }],
        limits: [(NODES.to_owned(), Quantity::units(most))].into(),
        used: [(NODES.to_owned(), Quantity::units(used))].into(),
        // It grows as long as one of its groups does.
        halt: groups.iter().map(|group| halt(group)).reduce(Option::and).flatten(),
        members,
    }
}

pub(super) fn size(spec: &Declaration) -> Size {
    let mut allocatable = spec.allocatable.clone();
    allocatable.entry(PODS.to_owned()).or_insert(Quantity::units(PODS_PER_NODE));
    Size { labels: StringMap::new(), capacity: allocatable.clone(), allocatable, daemons: Resources::new() }
}

/// Some clouds name a group by a URL, whose last part is enough.
fn node_groups<'a>(pool: &DeclaredPool, snapshot: &'a Snapshot) -> Vec<&'a NodeGroup> {
    let names = if pool.spec.node_groups.is_empty() {
        std::slice::from_ref(&pool.metadata.name)
    } else {
        &pool.spec.node_groups
    };
    let groups = snapshot.every::<AutoscalerStatus>().flat_map(|status| &status.data.status.node_groups);
    groups
        .filter(|group| names.iter().any(|name| group.name == *name || group.name.rsplit('/').next() == Some(name)))
        .collect()
}

fn halt(NodeGroup { scale_up, .. }: &NodeGroup) -> Option<Halt> {
    Some(Halt::ForNow(match (scale_up.status.as_str(), scale_up.backoff_info.error_code.as_str()) {
        ("Backoff", "") => "is backing off after a failed scale-up".to_owned(),
        ("Backoff", code) => format!("is backing off after a failed scale-up ({code})"),
        ("Unhealthy", _) => "has too many nodes that are not ready".to_owned(),
        _ => return None,
    }))
}

/// A name and a declaration for the pool of a node. It has the labels that the pool's nodes share, and no room to grow.
pub fn declaration_like(node: &str, snapshot: &Snapshot) -> Option<(String, Declaration)> {
    let nodes = &*snapshot.nodes;
    let own = nodes.find(node).filter(|own| nodes.all().contains(*own))?;
    let pool = nodes.pool_label().and_then(|(key, column)| Some((key, column.value_of(own)?)));
    let members =
        pool.map_or_else(|| [own].into_iter().collect(), |(key, name)| nodes.with_label(nodes.all(), key, name));

    let is_shared = |(key, value): &(&str, &str)| {
        *key != well_known::HOSTNAME && *value != node && nodes.with_label(&members, key, value).len() == members.len()
    };
    let labels: StringMap =
        nodes.labels_of(own).filter(is_shared).map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    let zone = nodes.column(well_known::ZONE);
    let zones =
        members.iter().filter_map(|member| zone.value_of(member)).filter(|_| !labels.contains_key(well_known::ZONE));
    let declaration = Declaration {
        zones: zones.sorted().dedup().map(str::to_owned).collect(),
        labels,
        taints: nodes.taints_of(own).filter(|taint| !taint.is_passing()).cloned().collect(),
        allocatable: nodes.allocatable.quantities_on(own),
        max_nodes: u32::try_from(members.len()).unwrap_or(u32::MAX),
        node_groups: Vec::new(),
    };
    Some((pool.map_or(node, |(_, name)| name).to_lowercase().replace('_', "-"), declaration))
}
