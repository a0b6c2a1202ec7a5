//! What the API server fills in by itself.

use berth_k8s::{Container, Pod, PodSpec, Relation, Requirements};
use berth_model::{
    resources::{self, CPU, MEMORY},
    taints::{Effect, Operator, Toleration},
};
use itertools::Itertools;

use crate::snapshot::Snapshot;

/// `DefaultTolerationSeconds` lets every pod stay a while on a node with one of these taints.
const TROUBLE_TAINTS: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

pub(super) fn fill_resources(spec: &mut PodSpec) {
    if !spec.resources.is_empty() {
        fill_own_resources(spec);
    }
    for container in spec.containers.iter_mut().chain(&mut spec.init_containers) {
        container.resources.requests = container.resources.effective_requests();
        container.resources.limits.values_mut().for_each(|limit| *limit = limit.as_stored());
    }
}

/// The API server sums the containers' amounts before it rounds them, so the pod's may fall short of theirs.
fn fill_own_resources(spec: &mut PodSpec) {
    let summed_requests = spec.exact_peak(|Container { resources, .. }| {
        resources.limits.clone().into_iter().chain(resources.requests.clone()).collect()
    });
    let summed_limits = spec.peak(|one| one.resources.limits.clone());
    let Requirements { requests, limits } = &mut spec.resources;
    for (name, amount) in
        summed_limits.into_iter().filter(|(name, _)| resources::is_huge_pages(name) && !requests.contains_key(name))
    {
        limits.entry(name).or_insert(amount);
    }
    // A pod with limits of its own requests what its containers do, or else its limits.
    if !limits.is_empty() {
        let summed = summed_requests.into_iter().filter(|(name, _)| name == CPU || name == MEMORY);
        for (name, amount) in summed.chain(limits.clone()) {
            requests.entry(name).or_insert(amount.as_stored());
        }
    }
}

pub(super) fn add_tolerations(spec: &mut PodSpec, snapshot: &Snapshot) {
    let mut added = Vec::new();
    for key in TROUBLE_TAINTS {
        let mentions = |own: &Toleration| {
            (own.key.is_empty() || own.key == key) && own.effect.is_none_or(|effect| effect == Effect::NoExecute)
        };
        added.extend((!spec.tolerations.iter().any(mentions)).then(|| any_value(key, Effect::NoExecute)));
    }
    spec.tolerations.extend(added);
    tolerate_devices(spec, snapshot);
}

/// The plugin `ExtendedResourceToleration`, where it runs.
pub(super) fn tolerate_devices(spec: &mut PodSpec, snapshot: &Snapshot) {
    if snapshot.tolerates_devices() == Some(true) {
        let requested = spec.all_containers().flat_map(|container| container.resources.requests.keys());
        let devices = requested.filter(|name| resources::is_extended(name)).unique();
        spec.tolerations.extend(devices.map(|name| any_value(name, Effect::NoSchedule)).collect_vec());
    }
}

fn any_value(key: &str, effect: Effect) -> Toleration {
    Toleration { key: key.to_owned(), operator: Operator::Exists, effect: Some(effect), ..Toleration::default() }
}

/// `matchLabelKeys` and `mismatchLabelKeys` become part of their selectors, with the pod's own values.
pub(super) fn narrow_selectors(Pod { metadata, spec, .. }: &mut Pod) {
    let sides = [&mut spec.affinity.pod_affinity, &mut spec.affinity.pod_anti_affinity].into_iter();
    let terms = sides.flat_map(|side| {
        side.required.iter_mut().chain(side.preferred.iter_mut().map(|one| &mut one.pod_affinity_term))
    });
    for term in terms {
        if let Some(selector) = &mut term.label_selector {
            selector.narrow(&term.match_label_keys, Relation::In, &metadata.labels);
            selector.narrow(&term.mismatch_label_keys, Relation::NotIn, &metadata.labels);
        }
    }
    for constraint in &mut spec.topology_spread_constraints {
        if let Some(selector) = &mut constraint.label_selector {
            selector.narrow(&constraint.match_label_keys, Relation::In, &metadata.labels);
        }
    }
}
