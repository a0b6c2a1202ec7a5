//! Pools that an admin declares, with what the Cluster Autoscaler's status says of them.

use berth_k8s::{AutoscalerStatus, DeclaredPool, NodeGroup, Pod};
use berth_model::{
    StringMap, names,
    pool::{Declaration, PoolSource},
    quantity::Quantity,
    resources::{PODS, Resources},
    selector::{Relation, Requirement},
};
use itertools::Itertools;

use super::{Halt, NODES, Pool, Size, selector_of};
use crate::{
    snapshot::{NodeSet, Snapshot},
    well_known,
};

/// The Cluster Autoscaler's default for `--expendable-pods-priority-cutoff`.
const PRIORITY_CUTOFF: i32 = -10;
/// The kubelet's default.
const PODS_PER_NODE: i64 = 110;

pub(super) fn pool(object: &DeclaredPool, snapshot: &Snapshot) -> Pool {
    let (spec, groups) = (&object.spec, node_groups(object, snapshot));
    let members = members(spec, snapshot);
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
        provider: None,
        min_values: Vec::new(),
        limits: [(NODES.to_owned(), Quantity::units(most))].into(),
        used: [(NODES.to_owned(), Quantity::units(used))].into(),
        // It grows as long as one of its groups does.
        halt: groups.iter().map(|group| halt(group)).reduce(Option::and).flatten(),
        members,
    }
}

/// Pools may share the label that names them, and differ by zone or by another label.
fn members(spec: &Declaration, Snapshot { nodes, .. }: &Snapshot) -> NodeSet {
    let named = nodes.selected(&selector_of(&spec.labels));
    let alike = spec
        .labels
        .iter()
        .fold(named, |left, (key, own)| nodes.where_label(&left, key, |value| value.is_none_or(|value| value == own)));
    let is_within = |zone: &str| spec.zones.is_empty() || spec.zones.iter().any(|own| own == zone);
    nodes.where_label(&alike, well_known::ZONE, |zone| zone.is_none_or(is_within))
}

/// Why the Cluster Autoscaler adds no node for a pod, as a clause that follows a pool's name.
pub(super) fn veto(pod: &Pod) -> Option<String> {
    (pod.spec.priority.unwrap_or_default() < PRIORITY_CUTOFF)
        .then(|| format!("does not grow for pods of a priority below {PRIORITY_CUTOFF}"))
}

/// The node groups that could grow for a pod, and that no pool describes.
pub(crate) fn undeclared<'a>(pod: &Pod, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a NodeGroup> + use<'a> {
    let declared = snapshot.every().flat_map(|pool| node_groups(pool, snapshot)).collect_vec();
    let is_expendable = veto(pod).is_some();
    let groups = snapshot.every::<AutoscalerStatus>().flat_map(|status| &status.data.status.node_groups);
    groups.filter(move |group| {
        !is_expendable && group.health.max_size > group.health.cloud_provider_target && !declared.contains(group)
    })
}

pub(super) fn size(spec: &Declaration) -> Size {
    let mut allocatable = spec.allocatable.clone();
    allocatable.entry(PODS.to_owned()).or_insert(Quantity::units(PODS_PER_NODE));
    Size {
        labels: StringMap::new(),
        capacity: allocatable.clone(),
        allocatable,
        daemons: Resources::new(),
        is_derived: false,
    }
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
    let pool = nodes.pools.value_of(own)?;
    let members = nodes.in_pool(pool);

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
    Some((names::slug(pool), declaration))
}
