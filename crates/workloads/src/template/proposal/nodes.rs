//! Which nodes a proposed template selects, and which taints it tolerates.

use std::cmp::Reverse;

use berth_k8s::OS_LABEL;
use berth_model::{
    StringMap, resources,
    selector::{AllOf, Relation, Requirement},
    taints::{Taint, Toleration},
};
use berth_placement::{
    hardware::{CLOUD_NAMES, MAKER_NAMES, TPU_TOPOLOGY},
    pools::{Fitted, Machine, Standing},
};
use itertools::Itertools;

use super::{ARCH_LABEL, Hardware};

const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const KARPENTER_POOL: &str = "karpenter.sh/nodepool";

/// The machines that a template is for, and what brings its pods there.
pub(super) struct Target<'a> {
    pub hardware: Hardware<'a>,
    /// Those that its size rests on.
    pub machines: Vec<&'a Machine>,
    pub node_selector: StringMap,
    pub node_affinity: AllOf,
    pub tolerations: Vec<Toleration>,
}

impl<'a> Target<'a> {
    /// `alike` are those of `all` that have the hardware, and `within` is a selector to begin with.
    pub fn of(hardware: Hardware<'a>, alike: &[&'a Machine], all: &'a [Machine], within: &StringMap) -> Self {
        let mut sound = alike.iter().copied().filter(|machine| machine.standing != Standing::Ailing).collect_vec();
        if sound.is_empty() {
            sound = alike.to_vec();
        }
        let tolerations = taints_to_tolerate(hardware, &sound).map(Toleration::from).collect();
        let mut target = Self {
            hardware,
            machines: sound,
            node_selector: within.clone(),
            node_affinity: AllOf::default(),
            tolerations,
        };
        let is_tolerated = |taint| target.tolerations.iter().any(|one| one.tolerates(taint));
        target.machines.retain(|machine| machine.taints.iter().all(is_tolerated));
        target.select(alike, all);
        target
    }

    /// Whether all such machines are kept for something, as those of the control plane are.
    pub fn is_set_aside(&self) -> bool {
        self.tolerations.iter().any(|one| !self.marks_platform(one))
    }

    /// Those of taints that only say what a node has. Any other may keep the node for a team.
    pub fn tolerations_for_anyone(&self) -> Vec<Toleration> {
        self.tolerations
            .iter()
            .filter(|one| marks_gpus(&one.key, &one.value) || self.marks_platform(one))
            .cloned()
            .collect()
    }

    fn marks_platform(&self, Toleration { key, value, .. }: &Toleration) -> bool {
        [self.hardware.os, self.hardware.arch].into_iter().flatten().any(|own| value == own || key.ends_with(own))
    }

    fn select(&mut self, alike: &[&Machine], all: &[Machine]) {
        let Hardware { offering, devices, os, arch, topology } = self.hardware;
        // A claim finds its own nodes, and a pool's label is name enough.
        if offering.is_some() && devices.is_none() && self.node_selector.is_empty() {
            common_name(alike)
                .and_then(|key| requirement(key, alike, &[]))
                .into_iter()
                .for_each(|one| self.require(one));
        }
        let unusual = [(OS_LABEL, os), (ARCH_LABEL, arch), (TPU_TOPOLOGY, topology)].into_iter();
        self.node_selector.extend(unusual.filter_map(|(key, value)| Some((key.to_owned(), value?.to_owned()))));

        let mut rivals = all.iter().filter(|machine| self.could_stray_to(machine)).collect_vec();
        let keys = [ARCH_LABEL].into_iter().chain(naming_labels(alike).filter(|key| *key != INSTANCE_TYPE));
        for key in keys.chain(Machine::telling_labels()) {
            rivals.retain(|rival| self.selects(rival));
            let needed = requirement(key, alike, &rivals);
            let needed = needed.filter(|one| rivals.iter().any(|rival| !one.holds(label(rival, key))));
            needed.into_iter().for_each(|one| self.require(one));
        }
    }

    fn require(&mut self, one: Requirement) {
        match (one.operator, &one.values[..]) {
            (Relation::In, [only]) => drop(self.node_selector.insert(one.key.clone(), only.clone())),
            _ => self.node_affinity.0.push(one),
        }
    }

    fn selects(&self, machine: &Machine) -> bool {
        self.node_selector.iter().all(|(key, value)| label(machine, key) == Some(value))
            && self.node_affinity.matches(&machine.labels)
    }

    /// Whether a pod would run on a machine and get other hardware there, unless a label kept it off.
    fn could_stray_to(&self, machine: &Machine) -> bool {
        let Hardware { offering, devices, os, arch, .. } = self.hardware;
        let has_other_arch = label(machine, ARCH_LABEL).is_some_and(|own| own != arch.unwrap_or("amd64"));
        let strays = match offering {
            Some(_) if devices.is_some() => false,
            Some(wanted) => machine.accelerators.iter().any(|Fitted { offering, .. }| {
                offering.resource == wanted.resource && (offering != wanted || has_other_arch)
            }),
            None => machine.is_accelerated() || has_other_arch,
        };
        let is_tolerated = |taint| self.tolerations.iter().any(|one| one.tolerates(taint));
        strays
            && label(machine, OS_LABEL).filter(|own| *own != "linux") == os
            && machine.taints.iter().all(is_tolerated)
    }
}

fn label<'a>(machine: &'a Machine, key: &str) -> Option<&'a str> {
    machine.labels.get(key).map(String::as_str)
}

/// No selector says "this label or that one", so machines whose model no one label names need a template for each label.
pub(super) fn selectable(machines: Vec<&Machine>) -> Vec<Vec<&Machine>> {
    if common_name(&machines).is_some() {
        return vec![machines];
    }
    let parts = machines.into_iter().into_group_map_by(|machine| common_name(&[machine]));
    parts.into_iter().sorted_by_key(|(key, _)| *key).map(|(_, part)| part).collect()
}

fn common_name(machines: &[&Machine]) -> Option<&'static str> {
    naming_labels(machines).find(|key| machines.iter().all(|machine| machine.labels.contains_key(*key)))
}

/// Karpenter adds no node for a label that only a running node gets.
fn naming_labels(machines: &[&Machine]) -> impl Iterator<Item = &'static str> {
    let is_karpenters = machines.iter().any(|machine| machine.labels.contains_key(KARPENTER_POOL));
    CLOUD_NAMES.into_iter().chain(is_karpenters.then_some(INSTANCE_TYPE)).chain(MAKER_NAMES).chain([INSTANCE_TYPE])
}

/// What a label must be so that all of `machines` pass, and as few of `rivals` as can be.
fn requirement(key: &str, machines: &[&Machine], rivals: &[&Machine]) -> Option<Requirement> {
    let values =
        |among: &[&Machine]| among.iter().filter_map(|it| it.labels.get(key).cloned()).sorted().dedup().collect_vec();
    let own = values(machines);
    let (operator, values) = if machines.iter().all(|machine| machine.labels.contains_key(key)) {
        (Relation::In, own)
    } else if own.is_empty() {
        (Relation::DoesNotExist, own)
    } else {
        let theirs = values(rivals).into_iter().filter(|value| !own.contains(value)).collect_vec();
        (Relation::NotIn, Some(theirs).filter(|theirs| !theirs.is_empty())?)
    };
    Some(Requirement { key: key.to_owned(), operator, values })
}

/// The fewest that open some of the machines, so that nodes which are kept for a team stay closed. A taint that only says
/// "this node has GPUs" is always tolerated.
fn taints_to_tolerate<'a>(hardware: Hardware, machines: &[&'a Machine]) -> impl Iterator<Item = &'a Taint> {
    let marks_gpus = |taint: &&Taint| hardware.offering.is_some() && marks_gpus(&taint.key, &taint.value);
    let others = machines.iter().map(|machine| machine.taints.iter().filter(|taint| !marks_gpus(taint)).collect_vec());
    let fewest = others.sorted().dedup_with_count().min_by_key(|(holders, taints)| (taints.len(), Reverse(*holders)));
    let of_gpus = machines.iter().flat_map(|machine| &machine.taints).filter(marks_gpus);
    of_gpus.chain(fewest.into_iter().flat_map(|(_, taints)| taints)).sorted().dedup()
}

fn marks_gpus(key: &str, value: &str) -> bool {
    resources::is_accelerator(key) || [key, value].iter().any(|word| ["gpu", "gpus"].contains(word))
}
