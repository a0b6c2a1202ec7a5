//! What a template has to know of each pool's nodes, those of today and those that it could add.

use std::{collections::HashMap, sync::Arc};

use berth_k8s::Pod;
use berth_model::{
    StringMap,
    quantity::Quantity,
    resources::{CPU, Resources},
    taints::Taint,
};
use itertools::Itertools;

use super::{Pool, groups::groups};
use crate::{
    hardware::{self, CLOUD_NAMES, DeviceCount, DeviceKind, MAKER_NAMES, Offering, QUALIFIERS},
    snapshot::{NodeId, POOL_LABELS, Snapshot, from_amount},
    well_known::{ARCH, INSTANCE_TYPE, OS},
};

pub struct PoolProfile {
    pub name: String,
    /// Empty if no label selects just its nodes.
    pub selector: StringMap,
    pub machines: Vec<Machine>,
}

pub struct Machine {
    /// Those that say what it is, and its pool's.
    pub labels: StringMap,
    /// Those that keep pods off for good.
    pub taints: Vec<Taint>,
    /// What it has beside its DaemonSets' pods.
    pub room: Resources,
    pub accelerators: Vec<Fitted>,
    pub standing: Standing,
}

/// The accelerators of one kind in a machine.
pub struct Fitted {
    pub offering: Offering,
    pub count: u32,
    /// Set if it takes a claim to get just these.
    pub devices: Option<Arc<DeviceKind>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Ready,
    /// It is cordoned, not ready or on its way out.
    Ailing,
    /// A pool would add it.
    Planned,
}

pub fn profiles(snapshot: &Snapshot) -> Vec<PoolProfile> {
    let devices = snapshot.device_counts().iter().into_group_map_by(|count| count.node.as_str());
    let profiles = groups(snapshot).into_iter().map(|(name, group)| {
        let today = group.members.iter().map(|node| Machine::of_node(node, &group.selector, &devices, snapshot));
        let mut machines = today.collect_vec();
        let planned = group.grower.iter().flat_map(|pool| pool.machines(snapshot));
        let planned = planned.filter(|machine| machine.adds_to(&machines)).collect_vec();
        machines.extend(planned);
        PoolProfile { name, selector: group.selector, machines }
    });
    profiles.collect()
}

impl Machine {
    /// The labels that tell hardware apart, from the most telling to the least.
    pub fn telling_labels() -> impl Iterator<Item = &'static str> {
        let of_accelerators = CLOUD_NAMES.into_iter().chain(MAKER_NAMES).chain(QUALIFIERS);
        of_accelerators.chain([OS, ARCH, INSTANCE_TYPE]).chain(POOL_LABELS)
    }

    /// Its labels may say so while its devices fail.
    pub fn is_accelerated(&self) -> bool {
        let mut names = CLOUD_NAMES.into_iter().chain(MAKER_NAMES);
        !self.accelerators.is_empty() || names.any(|key| self.labels.contains_key(key))
    }

    /// Whether it could take a pod that none of `others` could.
    fn adds_to(&self, others: &[Self]) -> bool {
        let is_more = |new: &Fitted| {
            let cards = others.iter().flat_map(|other| &other.accelerators);
            let mut alike = cards.filter(|own| own.offering.accelerator.is_of(&new.offering.accelerator.card));
            alike.all(|own| own.offering == new.offering && own.count < new.count)
        };
        match &self.accelerators[..] {
            [] => others.iter().all(|other| other.room.get(CPU) < self.room.get(CPU)),
            accelerators => accelerators.iter().any(is_more),
        }
    }

    fn of_node(
        node: NodeId,
        pool: &StringMap,
        devices: &HashMap<&str, Vec<&DeviceCount>>,
        snapshot: &Snapshot,
    ) -> Self {
        let nodes = &*snapshot.nodes;
        let label = |key: &str| Some((key.to_owned(), nodes.labels.get(key)?.value_of(node)?.to_owned()));
        let labels: StringMap = Self::telling_labels().filter_map(label).chain(pool.clone()).collect();
        let room = nodes.allocatable.on(node).map(|(resource, _)| {
            (resource.to_owned(), from_amount(resource, snapshot.daemon_load.free(nodes, resource, node)))
        });
        let room: Resources = room.filter(|(_, amount)| *amount > Quantity::ZERO).collect();
        let offerings = nodes.accelerators.iter().filter(|(_, holders)| holders.contains(node));
        let mut accelerators = by_plugins(offerings.map(|(offering, _)| offering.clone()), &room);
        for DeviceCount { kind, total, .. } in devices.get(&**nodes.name(node)).into_iter().flatten() {
            if kind.class.is_some()
                && accelerators.iter().all(|own| own.devices.is_some() || !kind.is_offered_as(&own.offering))
            {
                let offering = kind.offering(snapshot);
                let one = [(offering.resource.clone(), Quantity::units(1))].into();
                let is_told_by_labels = hardware::offerings(&labels, &one).contains(&offering);
                let (count, devices) = ((*total).try_into().unwrap_or(u32::MAX), Some(kind.clone()));
                accelerators.push(Fitted { offering, count, devices: devices.filter(|_| !is_told_by_labels) });
            }
        }
        let (passing, taints): (Vec<_>, Vec<_>) =
            nodes.taints_of(node).filter(|taint| taint.effect.refuses_pods()).cloned().partition(Taint::is_passing);
        let is_ailing = !passing.is_empty() || nodes.cordoned.contains(node) || nodes.down.contains(node);
        Self {
            labels,
            taints,
            room,
            accelerators,
            standing: if is_ailing { Standing::Ailing } else { Standing::Ready },
        }
    }
}

fn by_plugins(offerings: impl IntoIterator<Item = Offering>, room: &Resources) -> Vec<Fitted> {
    let fitted = offerings.into_iter().filter_map(|offering| {
        let count = room.get(&offering.resource)?.holds(Quantity::units(1)).filter(|count| *count > 0)?;
        Some(Fitted { offering, count, devices: None })
    });
    fitted.collect()
}

impl Pool {
    /// One of each type if it is meant for accelerators, and else those that it would add for an ordinary pod.
    fn machines(&self, snapshot: &Snapshot) -> Vec<Machine> {
        let asking_for = |key: &str, value: &str| {
            let mut pod = Pod::default();
            pod.spec.node_selector.insert(key.to_owned(), value.to_owned());
            pod
        };
        let (types, arch) =
            (self.accelerated_types(), if self.allows(ARCH, Some("amd64")) { "amd64" } else { "arm64" });
        let pods = types.iter().filter_map(|size| Some(asking_for(INSTANCE_TYPE, size.labels.get(INSTANCE_TYPE)?)));
        let blueprints = pods.pad_using(1, |_| asking_for(ARCH, arch)).flat_map(|pod| self.blueprints(&pod, snapshot));
        let taints = self.taints.iter().filter(|taint| taint.effect.refuses_pods()).cloned().collect_vec();
        let machines = blueprints.filter_map(|blueprint| {
            let (room, labels) = (blueprint.room()?, blueprint.labels);
            let accelerators = by_plugins(hardware::offerings(&labels, &room), &room);
            Some(Machine { labels, taints: taints.clone(), room, accelerators, standing: Standing::Planned })
        });
        machines.collect()
    }
}
