//! The one path from a manifest to its forecast: find the pod sets, merge the layers into each, judge them together.

mod applied;
mod contributions;
mod report;
mod resolution;
mod trial;

use berth_model::{
    forecast::Finding,
    layers::{Conflict, Layer, Resolved, Source},
    template::Template,
    views::WorkloadName,
};
use berth_placement::{
    api::{BadField, Meta, Pod},
    forecast::{Origin, PodSet},
    snapshot::Snapshot,
};
use itertools::Itertools;
use serde_json::Value;

use self::contributions::{Surroundings, template_layer};
pub use self::resolution::Resolution;
use crate::{
    json,
    kinds::{self, Kind, Slot},
};

/// On a pod template: the name of its compute template.
pub const TEMPLATE_ANNOTATION: &str = "berth.dev/template";
/// Far above any real workload. Packing takes time with the square of it.
const MOST_POD_SETS: usize = 128;

/// What Berth does to a manifest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Treatment {
    #[default]
    Layered,
    /// Layered, and where the manifest and its template disagree on a resource, the template wins.
    Resized,
    /// No layers and no defaults.
    AsIs,
    /// As it is, and it is a pod that the API server has already admitted.
    Stored,
}

/// A workload as it would be submitted.
#[derive(Clone)]
pub struct Rendered {
    pub kind: &'static dyn Kind,
    pub object: Value,
    pub workload: WorkloadName,
    pub namespace: String,
    pub pod_sets: Vec<PodSet>,
    /// One for each pod set.
    pub resolved: Vec<Resolved>,
    pub conflicts: Vec<Conflict>,
    /// Layers that are missing or malformed.
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// One for each pod set.
    pub(crate) slots: Vec<Slot>,
    pub(crate) treatment: Treatment,
}

/// Applies today's layers to a workload. `namespace` is for a manifest that names none.
pub fn render(
    kind: &'static dyn Kind,
    mut object: Value,
    namespace: &str,
    treatment: Treatment,
    snapshot: &Snapshot,
) -> Result<Rendered, BadField> {
    let metadata: Meta = json::read_at(&object, "/metadata")?;
    let namespace = if metadata.namespace.is_empty() { namespace } else { &metadata.namespace };
    let workload = WorkloadName { kind: kind.resource().kind.to_owned(), name: kinds::name_of(&object) };
    let slots = kind.slots(&object)?;
    check_slots(&object, &slots)?;
    if treatment.has_layers() {
        applied::take_back(&mut object, &slots)?;
    }

    let mut surroundings = Surroundings::of(namespace, treatment, snapshot);
    let (mut pod_sets, mut resolved, mut conflicts, mut record) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for slot in &slots {
        let mut resolution = Resolution::new(Source::new(Layer::Workload, &workload.name));
        resolution.merge(&mut object, slot, &mut surroundings)?;
        if treatment.has_layers() {
            kind.finish(&mut object, slot, &mut resolution);
        }
        let pod = slot.pod(json::read_at(&object, &slot.template)?, namespace);
        let origin = if treatment == Treatment::Stored { Origin::Stored } else { slot.origin };
        pod_sets.push(PodSet { most: slot.most, origin, ..PodSet::new(&slot.name, slot.count, pod) });
        resolved.push(resolution.resolved);
        conflicts.extend(resolution.conflicts);
        record.extend(resolution.applied);
    }
    json::object_at(&mut object, "/metadata").map(|metadata| metadata.insert("namespace".into(), namespace.into()));
    if treatment.has_layers() {
        applied::record(&mut object, &record);
    }
    let errors = surroundings.errors.into_iter().unique_by(|error| error.message.clone()).collect();
    let warnings = report::warnings(kind.resource(), &slots, namespace, snapshot);
    let namespace = namespace.to_owned();
    Ok(Rendered {
        kind,
        object,
        workload,
        namespace,
        pod_sets,
        resolved,
        conflicts,
        errors,
        warnings,
        slots,
        treatment,
    })
}

/// A pod that has nothing but a template and the namespace's layers, or why the two cannot be used together.
pub fn probe(template: &Template, namespace: &str, snapshot: &Snapshot) -> Result<Pod, String> {
    let surroundings = Surroundings::of(namespace, Treatment::Layered, snapshot);
    let (resolved, conflicts) = surroundings.merge(&template.name, &Pod::default(), vec![template_layer(template)]);
    let error = surroundings.errors.first().map(|error| error.message.clone());
    let fault = error.or_else(|| conflicts.first().map(Conflict::to_string));
    fault.map_or_else(|| Ok(contributions::pod_of(&resolved, namespace)), Err)
}

/// The compute template that a pod set was made from, by Berth or by the KubeRay API server.
pub fn template_of(object: &Value, slot: &Slot) -> Option<String> {
    let annotations = &object.pointer(&slot.template)?["metadata"]["annotations"];
    let keys = [TEMPLATE_ANNOTATION, crate::kuberay::TEMPLATE_ANNOTATION];
    keys.into_iter().find_map(|key| annotations[key].as_str()).map(str::to_owned)
}

pub(crate) fn choose_template(object: &mut Value, slot: &Slot, name: &str) {
    let annotations = json::object_at(object, &format!("{}/metadata/annotations", slot.template));
    annotations.map(|annotations| annotations.insert(TEMPLATE_ANNOTATION.to_owned(), name.into()));
}

fn check_slots(object: &Value, slots: &[Slot]) -> Result<(), BadField> {
    if slots.len() > MOST_POD_SETS {
        return Err(json::bad_field("/spec", format!("Berth takes at most {MOST_POD_SETS} pod sets in one workload")));
    }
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

impl Treatment {
    pub(crate) fn has_layers(self) -> bool {
        matches!(self, Self::Layered | Self::Resized)
    }
}
