//! The second stage: the layers, merged into each pod set of a manifest.

use berth_k8s::{BadField, Pod};
use berth_model::{
    forecast::{Code, Finding},
    layers::{Layer, Source},
};
use berth_placement::{
    pod_set::{Origin, PodSet},
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::{
    Rendered, Treatment, applied,
    contributions::ClusterLayers,
    pod_sets::Manifest,
    resolution::{Declared, Resolution},
    warnings::warnings,
};
use crate::{
    json,
    kinds::{Form, Role, Slot},
};

pub(super) fn merge(manifest: Manifest, snapshot: &Snapshot) -> Result<Rendered, BadField> {
    let Manifest { kind, mut object, workload, namespace, mut slots, completion, treatment } = manifest;
    // Two pod sets may share their settings, and neither should take the other's additions for the manifest's own.
    let declared: Vec<_> = slots.iter().map(|slot| Declared::of(slot, &object)).try_collect()?;
    let (own, operator) =
        (Source::new(Layer::Workload, &workload.name), Source::new(Layer::Operator, workload.kind.to_lowercase()));
    let mut cluster = ClusterLayers::of(&namespace, treatment, snapshot)
        .with_own_labels(own.clone(), &json::read_at(&object, "/metadata/labels")?);
    let (mut pod_sets, mut resolved, mut conflicts, mut record) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut added = 0;
    for (slot, declared) in slots.iter().zip(declared) {
        let mut resolution = Resolution::new(if slot.is_writable() { own.clone() } else { operator.clone() });
        let mut pod = resolution.merge(&mut object, slot, declared, &mut cluster)?;
        // A layer may have asked for a topology.
        pod.metadata
            .annotations
            .extend(resolution.resolved.annotations.iter().map(|(key, one)| (key.clone(), one.value.clone())));
        if treatment.has_layers() {
            for variable in kind.hooks().variables(&object, slot) {
                resolution.provide(&mut object, slot, variable);
            }
        }
        if slot.role != Role::Absent {
            conflicts.extend(cluster.earned_reservation_conflicts(&slot.name, &pod, slot.per_node.is_some()));
            pod_sets.push(pod_set(slot, slot.pod(pod, &namespace), treatment));
            resolved.push(resolution.resolved);
        }
        conflicts.extend(resolution.conflicts);
        added = applied::add_up(added, &resolution.applied)?;
        record.extend(resolution.applied);
    }
    slots.retain(|slot| slot.role != Role::Absent);
    // A later set may have written the size that they share.
    for (set, slot) in pod_sets.iter_mut().zip(&slots).filter(|(_, slot)| matches!(slot.form, Form::Patch(_))) {
        set.pod = slot.pod(slot.declared(&object)?, &namespace);
    }
    if treatment.has_layers() {
        applied::record(&mut object, &record);
    }
    let general = warnings(&slots, &namespace, snapshot);
    let is_doubt = |one: &Finding| matches!(one.code, Code::FeatureGate | Code::RuntimeNotFound | Code::NotModelled);
    let (doubts, objections) = kind.objections(&object, snapshot).into_iter().partition(is_doubt);
    Ok(Rendered {
        warnings: [completion.warnings, cluster.warnings, general].concat(),
        errors: cluster.errors.into_iter().unique_by(|error| error.message.clone()).collect(),
        rejections: [completion.rejections, objections].concat(),
        doubts,
        delays: Vec::new(),
        completed: completion.fields,
        is_advised: true,
        is_timed: true,
        queued: None,
        kind,
        object,
        workload,
        namespace,
        pod_sets,
        resolved,
        conflicts,
        added,
        slots,
        treatment,
    })
}

fn pod_set(slot: &Slot, pod: Pod, treatment: Treatment) -> PodSet {
    PodSet {
        origin: if treatment == Treatment::Stored { Origin::Stored } else { slot.origin },
        most: slot.most,
        per_node: slot.per_node,
        is_cleanup: slot.role == Role::Cleanup,
        pace: slot.pace,
        steps: slot.steps,
        parts: slot.parts.clone(),
        claims: slot.claims.clone(),
        selector: slot.siblings.clone(),
        races: slot.races,
        ..PodSet::new(&slot.name, slot.count, pod)
    }
}
