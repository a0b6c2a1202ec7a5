//! A node must reach the volumes of the pod's bound claims, and be able to get volumes for those that wait for it.

use std::collections::HashMap;

use berth_k8s::{PersistentVolume, PersistentVolumeClaim, Relation, StorageClass};
use berth_model::forecast::{Cause, ClaimState};
use itertools::Itertools;

use super::{
    Barrier, Case, Claimed,
    claims::default_class,
    node_affinity::{Fields, matching},
    volume_supply,
};
use crate::snapshot::NodeSet;

pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let mut barriers = Vec::new();
    let mut waiting = Vec::new();
    for claimed in Claimed::by(case.pod(), case.snapshot) {
        let claim = claimed.name.clone();
        match (fault(&claimed), claimed.claim, claimed.volume, claimed.class) {
            (Some(state), ..) => barriers.push(case.barrier(Cause::Claim { claim, state }, &NodeSet::default())),
            (None, Some(object), Some(volume), _) if object.is_bound() => {
                barriers.push(case.barrier(Cause::VolumeAffinity { claim }, &reach(case, volume)))
            }
            (None, Some(object), _, Some(class)) if claimed.waits_for_pod() => waiting.push((claim, object, class)),
            (None, Some(object), ..) => barriers.push(bound_at_once(case, &claimed, object)),
            (None, None, ..) => {}
        }
    }
    // The smallest claim picks first, and a volume that one claim takes on a node is gone for the next.
    waiting.sort_by_key(|(_, claim, _)| claim.spec.resources.requests.storage);
    let mut untaken = HashMap::new();
    for (name, claim, class) in waiting {
        let (among, mut served) = match claim.selected_node() {
            Some(node) => (case.nodes().find(node).into_iter().collect(), NodeSet::default()),
            None => (case.among.clone(), take_volumes(case, claim, &class.metadata.name, &mut untaken)),
        };
        let made_on = &provisionable(case, class) & &among;
        if let Some(stocked) = volume_supply::stocked(case, claim, class) {
            let cause = Cause::NoCapacity { claim: name.clone(), class: class.metadata.name.clone() };
            barriers.push(Barrier { cause, nodes: made_on.without([&served, &stocked]) });
        }
        served |= &made_on;
        barriers.push(case.barrier(no_volume(name, class), &served));
    }
    barriers
}

pub(super) fn no_volume(claim: String, class: &StorageClass) -> Cause {
    Cause::NoVolume { claim, classless: false, class: (!class.provisions()).then(|| class.metadata.name.clone()) }
}

fn fault(claimed: &Claimed) -> Option<ClaimState> {
    match claimed.claim {
        None => Some(ClaimState::Missing),
        Some(_) if claimed.is_new => None,
        Some(claim) if claim.status.phase == "Lost" => Some(ClaimState::VolumeLost),
        Some(claim) if claim.metadata.deletion_timestamp.is_some() => Some(ClaimState::Deleting),
        Some(claim) => (claim.is_bound() && claimed.volume.is_none()).then_some(ClaimState::VolumeLost),
    }
}

/// For a claim that gets its volume without a pod. One that exists and has none yet holds the pod back.
fn bound_at_once(case: &Case, claimed: &Claimed, claim: &PersistentVolumeClaim) -> Barrier {
    let (name, class) = (claimed.name.clone(), claimed.class_name());
    let mut served = match claimed.volume {
        Some(named) => reach(case, named),
        None => take_volumes(case, claim, class, &mut HashMap::new()),
    };
    let is_provisioned = claim.spec.volume_name.is_empty() && claimed.class.is_some_and(StorageClass::provisions);
    claimed.class.filter(|_| is_provisioned).into_iter().for_each(|class| served |= &provisionable(case, class));
    let gets_default = claim.class_name().is_none() && default_class(case.snapshot).is_some();
    if !claimed.is_new && (is_provisioned || gets_default || !served.is_empty()) {
        return case.barrier(Cause::Claim { claim: name, state: ClaimState::Unbound }, &NodeSet::default());
    }
    let cause = match claimed.class {
        Some(class) => no_volume(name, class),
        None if served.is_empty() && !class.is_empty() => Cause::NoClass { claim: name, class: class.to_owned() },
        None => {
            let classless =
                served.is_empty() && claim.class_name().is_none() && !gets_default && claim.spec.volume_name.is_empty();
            Cause::NoVolume { claim: name, classless, class: None }
        }
    };
    case.barrier(cause, &served)
}

pub(super) fn reach(case: &Case, volume: &PersistentVolume) -> NodeSet {
    let required = volume.spec.node_affinity.required.as_ref();
    required.map_or_else(|| case.among.clone(), |selector| matching(case, selector, Fields::Ignore))
}

/// The nodes on which an existing volume would serve the claim. `untaken` has, for each volume that an earlier claim
/// looked at, the nodes on which it is still to be had.
fn take_volumes<'a>(
    case: &Case<'a>,
    claim: &PersistentVolumeClaim,
    class: &str,
    untaken: &mut HashMap<&'a str, NodeSet>,
) -> NodeSet {
    let alike =
        case.snapshot.within::<PersistentVolume>("").filter(|volume| is_alike(volume, claim, class)).collect_vec();
    let is_reserved = |volume: &&PersistentVolume| {
        (volume.spec.claim_ref.as_ref())
            .is_some_and(|to| (&to.namespace, &to.name) == (&case.pod().metadata.namespace, &claim.metadata.name))
    };
    if let Some(reserved) = alike.iter().copied().find(is_reserved) {
        return reach(case, reserved);
    }
    let mut served = NodeSet::default();
    for volume in alike
        .into_iter()
        .filter(|volume| is_on_offer(volume, claim))
        .sorted_by_key(|volume| volume.spec.capacity.storage)
    {
        let free_on = untaken.entry(&volume.metadata.name).or_insert_with(|| reach(case, volume));
        let taken_on = &*free_on - &served;
        *free_on -= &taken_on;
        served |= &taken_on;
    }
    served
}

pub(super) fn is_alike(volume: &PersistentVolume, claim: &PersistentVolumeClaim, class: &str) -> bool {
    volume.class_name() == class
        && volume.spec.capacity.storage >= claim.spec.resources.requests.storage
        && (volume.spec.volume_mode == "Block") == (claim.spec.volume_mode == "Block")
        && volume.spec.volume_attributes_class_name == claim.spec.volume_attributes_class_name
        && volume.metadata.deletion_timestamp.is_none()
}

pub(super) fn is_on_offer(volume: &PersistentVolume, claim: &PersistentVolumeClaim) -> bool {
    volume.spec.claim_ref.is_none()
        && matches!(volume.status.phase.as_str(), "Available" | "")
        && claim.spec.selector.as_ref().is_none_or(|selector| selector.matches_map(&volume.metadata.labels))
        && claim.spec.access_modes.iter().all(|mode| volume.spec.access_modes.contains(mode))
}

/// The nodes for which the class can make a volume.
fn provisionable(case: &Case, class: &StorageClass) -> NodeSet {
    if !class.provisions() {
        return NodeSet::default();
    }
    if class.allowed_topologies.is_empty() {
        return case.among.clone();
    }
    let mut any = NodeSet::default();
    for term in class.allowed_topologies.iter().filter(|term| !term.match_label_expressions.is_empty()) {
        any |= &term.match_label_expressions.iter().fold(case.among.clone(), |all, label| {
            case.nodes().where_label(&all, &label.key, |value| Relation::In.holds(value, &label.values))
        });
    }
    any
}
