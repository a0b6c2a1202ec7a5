//! Karpenter's `NodePool`s.

use std::cmp::Reverse;

use berth_k8s::{DeclaredPool, NodePool, PoolRequirement};
use berth_model::{
    pool::PoolSource,
    quantity::Quantity,
    selector::{Relation, Requirement},
    words,
};
use itertools::Itertools;

use super::{Halt, NODES, Pool, Provider, Size, declared};
use crate::{
    snapshot::{Snapshot, from_amount},
    well_known,
};

/// The heaviest first. Of two that weigh the same, Karpenter takes the name that sorts last.
pub(super) fn pools(snapshot: &Snapshot) -> Vec<Pool> {
    let in_order = snapshot.every::<NodePool>().sorted_by_key(|pool| Reverse((pool.spec.weight, &pool.metadata.name)));
    in_order.filter_map(|object| pool(object, snapshot)).collect()
}

/// The NodePool of which a declared pool only gives a size.
pub(super) fn described_by<'a>(declared: &DeclaredPool, snapshot: &'a Snapshot) -> Option<&'a NodePool> {
    snapshot.named(declared.spec.labels.get(well_known::NODE_POOL)?)
}

pub(super) fn choices(pool: &NodePool) -> Result<Vec<Requirement>, String> {
    pool.spec.template.spec.requirements.iter().map(requirement).collect()
}

fn pool(object: &NodePool, snapshot: &Snapshot) -> Option<Pool> {
    let (name, template, nodes) = (&object.metadata.name, &object.spec.template, &snapshot.nodes);
    let members = nodes.with_label(nodes.all(), well_known::NODE_POOL, name);

    let mut labels = template.metadata.labels.clone();
    let own =
        [(well_known::NODE_POOL, name.as_str()), (well_known::REGISTERED, "true"), (well_known::INITIALIZED, "true")];
    labels.extend(own.map(|(key, value)| (key.to_owned(), value.to_owned())));
    let class = &template.spec.node_class_ref;
    labels.extend(
        (!class.group.is_empty())
            .then(|| (format!("{}/{}", class.group, class.kind.to_lowercase()), class.name.clone())),
    );

    // The status lags a new node.
    let used = object.spec.limits.keys().map(|resource| {
        let seen = match resource.as_str() {
            NODES => Quantity::units(members.len() as i64),
            _ => from_amount(resource, nodes.allocatable.total(resource, &members)),
        };
        (resource.clone(), seen.max(object.status.resources.get(resource).copied().unwrap_or_default()))
    });

    let mut pool = Pool {
        name: name.clone(),
        source: PoolSource::Karpenter,
        labels,
        choices: choices(object).ok()?,
        taints: template.spec.taints.clone(),
        sizes: Vec::new(),
        provider: Provider::of(&class.group),
        min_values: (template.spec.requirements.iter().filter(|one| one.min_values > 0))
            .map(|one| (well_known::canonical(&one.key).to_owned(), one.min_values))
            .collect(),
        limits: object.spec.limits.clone(),
        used: used.collect(),
        halt: halt(object),
        members,
    };
    let is_allowed = |size: &Size| size.labels.iter().all(|(key, value)| pool.allows(key, Some(value)));
    pool.sizes = sizes(name, snapshot).filter(is_allowed).collect();
    Some(pool)
}

fn sizes(pool: &str, snapshot: &Snapshot) -> impl Iterator<Item = Size> {
    let seen = snapshot.sizes.within(pool).map(|(_, seen)| Size {
        labels: seen.labels.clone(),
        allocatable: seen.allocatable.clone(),
        capacity: seen.capacity.clone(),
        daemons: (snapshot.nodes.find(&seen.node))
            .map(|node| snapshot.daemon_load.requested.quantities_on(node))
            .unwrap_or_default(),
        is_derived: false,
    });
    let declared = snapshot.every::<DeclaredPool>();
    let declared =
        declared.filter(move |one| one.spec.labels.get(well_known::NODE_POOL).is_some_and(|name| name == pool));
    seen.chain(
        declared.map(|one| Size { labels: well_known::of_instance(&one.spec.labels), ..declared::size(&one.spec) }),
    )
}

fn halt(pool: &NodePool) -> Option<Halt> {
    if let Some(replicas) = pool.spec.replicas {
        return Some(Halt::ForGood(format!("has a fixed size of {}", words::count(replicas, "node"))));
    }
    if pool.metadata.deletion_timestamp.is_some() {
        return Some(Halt::ForGood("is being deleted".to_owned()));
    }
    match pool.status.conditions.iter().find(|condition| condition.r#type == "Ready") {
        Some(ready) if ready.status == "True" => None,
        Some(ready) if !ready.message.is_empty() => Some(Halt::ForNow(format!("is not ready ({})", ready.message))),
        _ => Some(Halt::ForNow("is not ready".to_owned())),
    }
}

fn requirement(PoolRequirement { key, operator, values, .. }: &PoolRequirement) -> Result<Requirement, String> {
    let bound = |shift: i64| {
        let number = values.iter().exactly_one().ok().and_then(|only| only.parse::<i64>().ok()?.checked_add(shift));
        number
            .map(|number| vec![number.to_string()])
            .ok_or_else(|| format!("{operator} on {key} needs one whole number"))
    };
    let (operator, values) = match operator.as_str() {
        "In" => (Relation::In, values.clone()),
        "NotIn" => (Relation::NotIn, values.clone()),
        "Exists" => (Relation::Exists, Vec::new()),
        "DoesNotExist" => (Relation::DoesNotExist, Vec::new()),
        "Gt" => (Relation::Gt, bound(0)?),
        "Gte" => (Relation::Gt, bound(-1)?),
        "Lt" => (Relation::Lt, bound(0)?),
        "Lte" => (Relation::Lt, bound(1)?),
        other => return Err(format!("Berth does not know the operator {other:?} on {key}")),
    };
    Ok(Requirement { key: well_known::canonical(key).to_owned(), operator, values })
}
