//! A CSI driver attaches only as many volumes to a node as the node's `CSINode` says.

use std::collections::{HashMap, HashSet};

use berth_k8s::{CSIDriver, CSINode, Feature, PersistentVolume, VolumeAttachment};
use berth_model::forecast::Cause;
use itertools::Itertools;

use super::{Barrier, Case, Check, Claimed, When};
use crate::{
    gates::{Attachments, Gate, Wants},
    snapshot::NodeId,
};

/// What tells one volume of a driver from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Handle(&'a str),
    /// A claim's namespace and name, while it has no volume.
    Claim(&'a str, &'a str),
}

/// A driver can keep pods off the nodes on which it has yet to start.
pub(super) fn barriers(case: &Case) -> Vec<Barrier> {
    let required = drivers(case).filter_map(|name| case.snapshot.named::<CSIDriver>(name)).filter(|driver| {
        let is_honoured = case.snapshot.release().has(Feature::RequiredCsiDrivers) || driver.metadata.is_stored();
        driver.spec.prevent_pod_scheduling_if_missing && is_honoured
    });
    let barriers = required.map(|CSIDriver { metadata, .. }| {
        let running = case
            .snapshot
            .within::<CSINode>("")
            .filter(|node| node.spec.drivers.iter().any(|own| own.name == metadata.name));
        let mut pass = case.nodes().imagined.clone();
        pass |= &running.filter_map(|node| case.nodes().find(&node.metadata.name)).collect();
        case.barrier(Cause::NoDriver { driver: metadata.name.clone() }, &pass)
    });
    barriers.collect()
}

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let (snapshot, check) = (case.snapshot, |driver: &'a str| gate(case, driver).map(|gate| (driver, gate)));
    let checks = drivers(case).filter_map(check).map(|(driver, gate)| {
        let check = Check::new(gate, move |namespace, pod| {
            let claims = pod.footprint.claims.iter().map(|name| Claimed::named(name.clone(), namespace, snapshot));
            claims.filter(|claimed| identify(claimed).is_some_and(|(own, _)| own == driver)).count() as i64
        });
        (Cause::VolumeLimit { driver: driver.to_owned() }, check)
    });
    checks.collect()
}

fn drivers<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    Claimed::by(case.pod(), case.snapshot).filter_map(|claimed| Some(identify(&claimed)?.0)).unique()
}

/// A claim's driver, and its volume there.
fn identify<'a>(claimed: &Claimed<'a>) -> Option<(&'a str, Identity<'a>)> {
    match claimed.volume {
        Some(volume) => volume.spec.csi.as_ref().map(|csi| (csi.driver.as_str(), Identity::Handle(&csi.volume_handle))),
        None => {
            let metadata = &claimed.claim?.metadata;
            Some((&claimed.class?.provisioner, Identity::Claim(&metadata.namespace, &metadata.name)))
        }
    }
}

fn gate<'a>(case: &Case<'a>, driver: &str) -> Option<Gate> {
    let mut left = limits(case, driver);
    if left.is_empty() {
        return None;
    }
    let of_driver =
        |claimed: &Claimed<'a>| identify(claimed).filter(|(own, _)| *own == driver).map(|(_, volume)| volume);

    let mut numbers: HashMap<Identity, usize> = HashMap::new();
    let mut wants = vec![Wants::default(); case.workload.len()];
    for (wants, incoming) in wants.iter_mut().zip(case.workload) {
        for claimed in Claimed::by(&incoming.pod, case.snapshot) {
            let next = numbers.len();
            match of_driver(&claimed) {
                Some(_) if claimed.is_template => wants.private += 1,
                Some(volume) => wants.shared.push(*numbers.entry(volume).or_insert(next)),
                None => {}
            }
        }
        wants.shared = wants.shared.iter().copied().unique().collect();
    }

    let mut mounted = HashSet::new();
    for namespace in case.snapshot.pods.namespaces() {
        for (node, pod) in case.neighbours(namespace) {
            let claims = pod.footprint.claims.iter().map(|name| Claimed::named(name.clone(), namespace, case.snapshot));
            mounted.extend(claims.filter_map(|claimed| Some((node, of_driver(&claimed)?))));
        }
    }
    let users = mounted.iter().filter_map(|(node, volume)| Some(((*node, *numbers.get(volume)?), 1))).collect();
    mounted.extend(still_attached(case, driver));
    for (node, _) in mounted {
        left.entry(node).and_modify(|left| *left -= 1);
    }
    Some(Gate::Attachments(Attachments { left, users, wants, set: case.set }))
}

fn limits(case: &Case, driver: &str) -> HashMap<NodeId, i64> {
    let limits = case.snapshot.within::<CSINode>("").filter_map(|node| {
        let count = node.spec.drivers.iter().find(|own| own.name == driver)?.allocatable.count?;
        Some((case.nodes().find(&node.metadata.name)?, count.into()))
    });
    limits.collect()
}

/// A volume stays attached for a while after its last pod has gone.
fn still_attached<'a>(case: &Case<'a>, driver: &str) -> impl Iterator<Item = (NodeId, Identity<'a>)> {
    let attachments = case.snapshot.within::<VolumeAttachment>("").map(|attachment| &attachment.spec);
    let counts = case.when == When::Now && case.snapshot.release().has(Feature::AttachmentsCount);
    attachments.filter(move |attachment| counts && attachment.attacher == driver).filter_map(|attachment| {
        let volume: &PersistentVolume = case.snapshot.named(&attachment.source.persistent_volume_name)?;
        Some((case.nodes().find(&attachment.node_name)?, Identity::Handle(&volume.spec.csi.as_ref()?.volume_handle)))
    })
}
