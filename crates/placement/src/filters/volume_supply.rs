//! The part of `VolumeBinding` that runs out as pods are placed: volumes that exist, and the capacity for new ones.

use std::sync::Arc;

use berth_k8s::{CSIDriver, CSIStorageCapacity, PersistentVolume, PersistentVolumeClaim, StorageClass};
use berth_model::forecast::Cause;
use itertools::Itertools;

use super::{
    Case, Check, Claimed, IncomingPod,
    volume_binding::{is_alike, is_on_offer, no_volume, reach},
};
use crate::{
    gates::{Attraction, Budget, Gate},
    snapshot::{LabelColumn, NodeSet},
};

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let waiting = Claimed::by(case.pod(), case.snapshot).filter(Claimed::waits_for_pod);
    let distinct = waiting.unique_by(|one| (one.class_name(), (!one.is_template).then(|| one.name.clone())));
    let gates = distinct.filter_map(|claimed| {
        let (claim, class) = claimed.claim.zip(claimed.class)?;
        match (claimed.is_template, class.provisions()) {
            (true, false) => Some((no_volume(claimed.name, class), volumes(case, claim, class))),
            (false, false) => {
                Some((no_volume(claimed.name.clone(), class), one_volume(case, &claimed.name, claim, class)?))
            }
            (true, true) => {
                let cause = Cause::NoCapacity { claim: claimed.name, class: class.metadata.name.clone() };
                Some((cause, capacity(case, class)?))
            }
            (false, true) => None,
        }
    });
    // A claim outlives its pod, so to evict one frees nothing.
    gates.map(|(cause, gate)| (cause, Check::new(gate, |_, _| 0))).collect()
}

/// The nodes with the capacity for a new volume. `None` unless the class's driver reports its capacity.
pub(super) fn stocked(case: &Case, claim: &PersistentVolumeClaim, class: &StorageClass) -> Option<NodeSet> {
    let is_enough = |stock: &CSIStorageCapacity| {
        stock.maximum_volume_size.or(stock.capacity).is_some_and(|most| most >= claim.spec.resources.requests.storage)
    };
    let mut stocked = NodeSet::default();
    stocks(case, class)?.filter(|(stock, _)| is_enough(stock)).for_each(|(_, nodes)| stocked |= &nodes);
    Some(stocked)
}

/// Each pod takes volumes of its own.
fn volumes(case: &Case, claim: &PersistentVolumeClaim, class: &StorageClass) -> Gate {
    let (domains, left) = pooled(on_offer(case, claim, class).map(|nodes| (nodes, 1)));
    let costs = case.per_set(|other| own_claims(case, other, class).count() as i64);
    Gate::Budget(Budget::shared(domains, left, costs, case.set))
}

/// The first pod picks the volume, and the others have to reach it.
fn one_volume(case: &Case, name: &str, claim: &PersistentVolumeClaim, class: &StorageClass) -> Option<Gate> {
    let (domains, left) = pooled(on_offer(case, claim, class).map(|nodes| (nodes, 1)));
    let users = case.per_set(|other| other.footprint.claims.iter().any(|own| own == name));
    let is_reserved = |volume: &PersistentVolume| volume.spec.claim_ref.as_ref().is_some_and(|to| to.name == name);
    let has_choice = left.len() > 1 && !case.snapshot.within::<PersistentVolume>("").any(is_reserved);
    has_choice.then(|| Gate::Attraction(Attraction::new([domains].into_iter(), users, case.set)))
}

fn capacity(case: &Case, class: &StorageClass) -> Option<Gate> {
    let bytes = |stock: &CSIStorageCapacity| stock.capacity.map_or(i64::MAX, |capacity| capacity.to_units());
    let (domains, left) = pooled(stocks(case, class)?.map(|(stock, nodes)| (nodes, bytes(stock))));
    let costs = case.per_set(|other| {
        own_claims(case, other, class)
            .map(|claim| claim.spec.resources.requests.storage.to_units())
            .fold(0, i64::saturating_add)
    });
    Some(Gate::Budget(Budget::shared(domains, left, costs, case.set)))
}

/// Those of a class that one pod has to itself, and that have no volume yet.
fn own_claims<'a>(
    case: &Case<'a>,
    incoming: &'a IncomingPod,
    class: &'a StorageClass,
) -> impl Iterator<Item = &'a PersistentVolumeClaim> + use<'a> {
    let own = Claimed::by(&incoming.pod, case.snapshot).filter(|one| one.is_template && one.waits_for_pod());
    own.filter(|one| one.class_name() == class.metadata.name).filter_map(|one| one.claim)
}

/// For each volume that the claim could take, the nodes that reach it.
fn on_offer(case: &Case, claim: &PersistentVolumeClaim, class: &StorageClass) -> impl Iterator<Item = NodeSet> {
    let volumes = case.snapshot.within::<PersistentVolume>("");
    let free = volumes.filter(|volume| is_alike(volume, claim, &class.metadata.name) && is_on_offer(volume, claim));
    free.map(|volume| reach(case, volume))
}

fn stocks<'a>(
    case: &Case<'a>,
    class: &StorageClass,
) -> Option<impl Iterator<Item = (&'a CSIStorageCapacity, NodeSet)>> {
    case.snapshot.named::<CSIDriver>(&class.provisioner).filter(|driver| driver.spec.storage_capacity)?;
    let own =
        case.snapshot.every::<CSIStorageCapacity>().filter(|stock| stock.storage_class_name == class.metadata.name);
    Some(own.filter_map(|stock| {
        let (topology, nodes) = (stock.node_topology.as_ref()?, case.nodes());
        let labelled = topology
            .match_labels
            .iter()
            .fold(case.among.clone(), |all, (key, value)| nodes.with_label(&all, key, value));
        let expressions = topology.match_expressions.iter();
        Some((
            stock,
            expressions.fold(labelled, |all, one| nodes.where_label(&all, &one.key, |value| one.holds(value))),
        ))
    }))
}

/// Puts the nodes that share a supply into one domain, and sums what each domain has.
fn pooled(supplies: impl Iterator<Item = (NodeSet, i64)>) -> (Arc<LabelColumn>, Vec<i64>) {
    let (mut domains, mut left) = (LabelColumn::default(), Vec::<i64>::new());
    for (nodes, amount) in supplies.filter(|(nodes, _)| !nodes.is_empty()) {
        let domain = nodes.iter().find_map(|node| domains.domain_of(node)).unwrap_or(left.len());
        left.resize(left.len().max(domain + 1), 0);
        left[domain] = left[domain].saturating_add(amount);
        let name = domain.to_string();
        for node in nodes.iter() {
            if domains.domain_of(node).is_none() {
                domains.set(node, Some(&name));
            }
        }
    }
    (domains.into(), left)
}
