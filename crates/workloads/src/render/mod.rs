//! The one path from a manifest to its forecast: find the pod sets, merge the layers into each, judge them together.

mod applied;
mod contributions;
mod resolution;

use berth_model::{
    forecast::{self, Finding, Forecast, Verdict},
    layers::{Conflict, Layer, Resolved, Source},
    template::Template,
    views::WorkloadName,
};
use berth_placement::{
    api::{BadField, Meta, Pod},
    forecast::{self as scheduler, Detail, Outlook, PodSet},
    snapshot::Snapshot,
};
use itertools::Itertools;
use serde_json::Value;

use self::contributions::{Surroundings, template_layer};
pub use self::resolution::Resolution;
use crate::{
    json,
    kinds::{Kind, Slot},
};

/// On a pod template: the name of its compute template.
pub const TEMPLATE_ANNOTATION: &str = "berth.dev/template";

/// A workload as it would be submitted.
#[derive(Clone, Debug)]
pub struct Rendered {
    pub object: Value,
    pub workload: WorkloadName,
    pub namespace: String,
    pub pod_sets: Vec<PodSet>,
    /// One for each pod set.
    pub resolved: Vec<Resolved>,
    pub conflicts: Vec<Conflict>,
    /// Layers that are missing or malformed.
    pub errors: Vec<Finding>,
}

/// Applies today's layers to a workload. `namespace` is for a manifest that names none.
pub fn render(kind: &dyn Kind, mut object: Value, namespace: &str, snapshot: &Snapshot) -> Result<Rendered, BadField> {
    let metadata: Meta = json::read_at(&object, "/metadata")?;
    let namespace = if metadata.namespace.is_empty() { namespace } else { &metadata.namespace };
    let workload = WorkloadName { kind: kind.resource().kind.to_owned(), name: metadata.name.clone() };
    let slots = kind.slots(&object)?;
    check_slots(&object, &slots)?;
    applied::take_back(&mut object, &slots)?;

    let mut surroundings = Surroundings::of(namespace, snapshot);
    let (mut pod_sets, mut resolved, mut conflicts, mut record) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for slot in &slots {
        let mut resolution = Resolution::new(Source::new(Layer::Workload, &metadata.name));
        resolution.merge(&mut object, slot, &mut surroundings)?;
        kind.finish(&mut object, slot, &mut resolution);
        let pod = slot.pod(json::read_at(&object, &slot.template)?);
        pod_sets.push(PodSet { name: slot.name.clone(), count: slot.count, pod });
        resolved.push(resolution.resolved);
        conflicts.extend(resolution.conflicts);
        record.extend(resolution.applied);
    }
    json::object_at(&mut object, "/metadata").map(|metadata| metadata.insert("namespace".into(), namespace.into()));
    applied::record(&mut object, &record);
    let errors = surroundings.errors.into_iter().unique_by(|error| error.message.clone()).collect();
    Ok(Rendered { object, workload, namespace: namespace.to_owned(), pod_sets, resolved, conflicts, errors })
}

/// A pod that has nothing but a template and the namespace's layers, or why the two cannot be used together.
pub fn probe(template: &Template, namespace: &str, snapshot: &Snapshot) -> Result<Pod, String> {
    let surroundings = Surroundings::of(namespace, snapshot);
    let (resolved, conflicts) = surroundings.merge(&template.name, &Pod::default(), vec![template_layer(template)]);
    let error = surroundings.errors.first().map(|error| error.message.clone());
    error
        .or_else(|| conflicts.first().map(Conflict::to_string))
        .map_or_else(|| Ok(contributions::pod_of(&resolved)), Err)
}

/// The compute template that a pod set was made from, by Berth or by the KubeRay API server.
pub fn template_of(object: &Value, slot: &Slot) -> Option<String> {
    let annotations = &object.pointer(&slot.template)?["metadata"]["annotations"];
    let chosen = [TEMPLATE_ANNOTATION, crate::kuberay::TEMPLATE_ANNOTATION]
        .into_iter()
        .find_map(|key| annotations[key].as_str());
    chosen.map(str::to_owned)
}

fn check_slots(object: &Value, slots: &[Slot]) -> Result<(), BadField> {
    if let Some(twin) = slots.iter().duplicates_by(|slot| &slot.name).next() {
        return Err(json::bad_field(&twin.template, format!("another pod set is also named {:?}", twin.name)));
    }
    for slot in slots {
        if json::read_at::<Pod>(object, &slot.template)?.spec.containers.is_empty() {
            return Err(json::bad_field(&format!("{}/spec/containers", slot.template), "a pod needs a container"));
        }
    }
    Ok(())
}

impl Rendered {
    pub fn has_conflict(&self) -> bool {
        !self.conflicts.is_empty() || !self.errors.is_empty()
    }

    pub fn outlook(&self, snapshot: &Snapshot) -> Outlook {
        scheduler::forecast(snapshot, &self.pod_sets)
    }

    pub fn forecast(&self, snapshot: &Snapshot, detail: Detail) -> Forecast {
        self.report(&self.outlook(snapshot), snapshot, detail)
    }

    pub fn report(&self, outlook: &Outlook, snapshot: &Snapshot, detail: Detail) -> Forecast {
        let sets = outlook.sets.iter().zip(&self.resolved);
        let mut pod_sets: Vec<_> =
            sets.map(|(set, resolved)| set.report(&snapshot.nodes, detail, resolved.clone())).collect();
        for set in &mut pod_sets {
            if !self.errors.is_empty() || self.conflicts.iter().any(|conflict| conflict.pod_set == set.name) {
                // Where its pods would go is an accident of which value came first.
                (set.verdict, set.placed, set.shortage) = (Verdict::Conflict, 0, None);
                set.landing.clear();
            }
        }
        let verdict = if self.has_conflict() { Verdict::Conflict } else { outlook.verdict() };
        Forecast {
            kind: self.workload.kind.clone(),
            name: self.workload.name.clone(),
            namespace: self.namespace.clone(),
            verdict,
            summary: forecast::summarize(verdict, &pod_sets),
            pod_sets,
            conflicts: self.conflicts.clone(),
            errors: self.errors.iter().chain(&outlook.errors).cloned().collect(),
            warnings: outlook.warnings.clone(),
            suggestions: Vec::new(),
        }
    }
}
