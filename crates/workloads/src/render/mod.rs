//! The one path from a manifest to its forecast: find the pod sets, merge the layers into each, judge them together.

pub(crate) mod applied;
mod contributions;
mod drift;
mod queue;
mod reliance;
mod report;
mod resolution;
mod sizing;
mod standing;
mod trial;
mod written;

use berth_model::{
    forecast::{Completed, Finding},
    layers::{Conflict, Layer, Resolved, Source},
    limits::{LONGEST_NAME, MOST_POD_SETS, MOST_REPLICAS, beyond},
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

use self::contributions::Surroundings;
pub(crate) use self::contributions::template_layer;
pub use self::{
    drift::{as_stored, drift, with_templates_named, without_layers},
    resolution::Resolution,
    standing::{TemplateUse, template_uses},
};
use crate::{
    batch::{Options, TemplateChoice},
    head, json,
    kinds::{self, Completion, Form, Kind, Role, Slot},
};

/// On a pod template: the name of its compute template.
pub(crate) const TEMPLATE_ANNOTATION: &str = "berth.dev/template";

/// What Berth does to a manifest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Treatment {
    #[default]
    Layered,
    /// Layered, and where the manifest and its template disagree on a resource, the template wins.
    Resized,
    /// Only the namespace's and the rules' layers, for a pod that a controller has made.
    Imposed,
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
    /// Reasons for the API server to refuse it that the forecast would not find.
    pub rejections: Vec<Finding>,
    pub warnings: Vec<Finding>,
    completed: Vec<Completed>,
    /// The bytes that the layers gave it.
    pub(crate) added: usize,
    /// Whether its forecast looks for suggestions.
    pub(crate) is_advised: bool,
    /// Set if Kueue would queue it.
    queued: Option<queue::Queued>,
    /// One for each pod set.
    pub(crate) slots: Vec<Slot>,
    pub(crate) treatment: Treatment,
}

/// Applies today's layers to a workload. `namespace` is for a manifest that names none.
pub fn render(
    kind: &'static dyn Kind,
    object: Value,
    namespace: &str,
    treatment: Treatment,
    snapshot: &Snapshot,
) -> Result<Rendered, BadField> {
    render_with(kind, object, &Options { treatment, ..Options::new(namespace) }, snapshot)
}

pub(crate) fn render_with(
    kind: &'static dyn Kind,
    mut object: Value,
    options: &Options,
    snapshot: &Snapshot,
) -> Result<Rendered, BadField> {
    let treatment = options.treatment;
    let completion = if treatment.has_layers() {
        kind.complete(&mut object, &options.namespace, snapshot)
    } else {
        Completion::default()
    };
    let metadata: Meta = json::read_at(&object, "/metadata")?;
    let namespace = if metadata.namespace.is_empty() { &options.namespace } else { &metadata.namespace };
    let workload = WorkloadName { kind: kind.resource().kind.to_owned(), name: kinds::name_of(&object) };
    let mut slots = kind.slots(&object)?;
    check_slots(&object, &slots)?;
    if treatment.has_layers() {
        check_size(&slots, [&workload.name, namespace])?;
    }
    slots.iter().for_each(|slot| choose_among(&mut object, slot, &options.templates));
    if treatment.has_layers() {
        applied::take_back(&mut object, &slots)?;
        head::guard(&mut object, &slots, options.head_guards, snapshot);
    }

    // Two pod sets may share their settings, and neither should take the other's additions for the manifest's own.
    let declared = slots.iter().map(|slot| slot.declared(&object)).collect::<Result<Vec<_>, _>>()?;
    let manifest = Source::new(Layer::Workload, &workload.name);
    let mut surroundings = Surroundings::of(namespace, treatment, snapshot)
        .with_own_labels(manifest.clone(), &json::read_at(&object, "/metadata/labels")?);
    let (mut pod_sets, mut resolved, mut conflicts, mut record) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut added = 0;
    for (slot, declared) in slots.iter().zip(declared) {
        let own = if slot.is_writable() {
            manifest.clone()
        } else {
            Source::new(Layer::Operator, workload.kind.to_lowercase())
        };
        let mut resolution = Resolution::new(own);
        let pod = resolution.merge(&mut object, slot, declared, &mut surroundings)?;
        if treatment.has_layers() {
            kind.finish(&mut object, slot, &mut resolution);
        }
        if slot.role != Role::Absent {
            conflicts.extend(surroundings.earned_trespasses(&slot.name, &pod, slot.per_node.is_some()));
            let origin = if treatment == Treatment::Stored { Origin::Stored } else { slot.origin };
            let own_pods = if origin == Origin::Stored { Vec::new() } else { slot.pods(&object, namespace, snapshot) };
            let replaces = own_pods.into_iter().map(|(name, _)| name.to_owned()).collect();
            let set = PodSet::new(&slot.name, slot.count, slot.pod(pod, namespace));
            pod_sets.push(PodSet { most: slot.most, origin, per_node: slot.per_node, replaces, ..set });
            resolved.push(resolution.resolved);
        }
        conflicts.extend(resolution.conflicts);
        added = applied::add_up(added, &resolution.applied)?;
        record.extend(resolution.applied);
    }
    slots.retain(|slot| slot.role != Role::Absent);
    json::object_at(&mut object, "/metadata")
        .map(|metadata| metadata.insert("namespace".into(), namespace.as_str().into()));
    if treatment.has_layers() {
        applied::record(&mut object, &record);
    }
    let Completion { fields: completed, rejections, mut warnings } = completion;
    warnings.extend(kind.objections(&object));
    warnings.extend(surroundings.warnings.into_iter().chain(report::warnings(
        kind.resource(),
        &slots,
        namespace,
        snapshot,
    )));
    let errors = surroundings.errors.into_iter().unique_by(|error| error.message.clone()).collect();
    let namespace = namespace.clone();
    let mut rendered = Rendered {
        queued: None,
        kind,
        object,
        workload,
        namespace,
        pod_sets,
        resolved,
        conflicts,
        errors,
        rejections,
        warnings,
        completed,
        added,
        is_advised: true,
        slots,
        treatment,
    };
    rendered.enqueue(snapshot)?;
    Ok(rendered)
}

/// A choice that names the pod set outranks one for all.
fn choose_among(object: &mut Value, slot: &Slot, choices: &[TemplateChoice]) {
    let applies =
        |choice: &&TemplateChoice| choice.pod_set.as_ref().map_or(slot.role != Role::Helper, |name| *name == slot.name);
    if let Some(choice) = choices.iter().filter(applies).max_by_key(|choice| choice.pod_set.is_some()) {
        choose_template(object, slot, &choice.name);
    }
}

/// A pod that has nothing but a template and the namespace's layers, or why the two cannot be used together.
pub fn probe(template: &Template, namespace: &str, snapshot: &Snapshot) -> Result<Pod, String> {
    let (mut surroundings, bare) = (Surroundings::of(namespace, Treatment::Layered, snapshot), Pod::default());
    // Rules for named pod sets do not count, since the template could be used for any.
    let layers = std::iter::once(template_layer(template, &bare)).chain(surroundings.imposed("")).collect();
    let (resolved, mut conflicts) = surroundings.merge(&template.name, &bare, layers);
    conflicts.extend(surroundings.trespasses(&template.name, &resolved, false));
    let pod = contributions::pod_of(&resolved, namespace);
    conflicts.extend(surroundings.earned_trespasses(&template.name, &pod, false));
    let error = surroundings.errors.first().map(|error| error.message.clone());
    let fault = error.or_else(|| conflicts.first().map(Conflict::to_string));
    fault.map_or(Ok(pod), Err)
}

/// The compute template that a pod set was made from, by Berth or by the KubeRay API server.
pub(crate) fn template_of(object: &Value, slot: &Slot) -> Option<String> {
    let annotations = &object.pointer(&slot.template).filter(|_| slot.is_writable())?["metadata"]["annotations"];
    let keys = [TEMPLATE_ANNOTATION, crate::kuberay::TEMPLATE_ANNOTATION];
    keys.into_iter().find_map(|key| annotations[key].as_str()).map(str::to_owned)
}

pub(crate) fn choose_template(object: &mut Value, slot: &Slot, name: &str) {
    if !slot.is_writable() {
        return;
    }
    let annotations = json::object_at(object, &format!("{}/metadata/annotations", slot.template));
    annotations.map(|annotations| annotations.insert(TEMPLATE_ANNOTATION.to_owned(), name.into()));
}

fn check_slots(object: &Value, slots: &[Slot]) -> Result<(), BadField> {
    if slots.len() > MOST_POD_SETS {
        return Err(json::bad_field("/spec", format!("it has {}", beyond(MOST_POD_SETS, "pod sets in one workload"))));
    }
    if let Some(twin) = slots.iter().duplicates_by(|slot| &slot.name).next() {
        return Err(json::bad_field(&twin.template, format!("another pod set is also named {:?}", twin.name)));
    }
    for slot in slots {
        if slot.declared(object)?.spec.containers.is_empty() && matches!(slot.form, Form::Template) {
            return Err(json::bad_field(&format!("{}/spec/containers", slot.template), "a pod needs a container"));
        }
    }
    Ok(())
}

/// What is stored already is shown whatever its size, so that it can be scaled down or deleted.
fn check_size(slots: &[Slot], names: [&String; 2]) -> Result<(), BadField> {
    if slots.iter().map(|slot| &slot.name).chain(names).any(|name| name.len() > LONGEST_NAME) {
        return Err(json::bad_field("/metadata", format!("a name has {}", beyond(LONGEST_NAME, "bytes"))));
    }
    let crowded = slots.iter().find(|slot| slot.count > MOST_REPLICAS);
    crowded.map_or(Ok(()), |slot| {
        let cause = format!("the pod set {} has {}", slot.name, beyond(MOST_REPLICAS, "replicas"));
        Err(json::bad_field(slot.replicas_at.as_ref().unwrap_or(&slot.template), cause))
    })
}

impl Treatment {
    pub(crate) fn has_layers(self) -> bool {
        self.has_all_layers() || self == Self::Imposed
    }

    /// With the template and the defaults.
    fn has_all_layers(self) -> bool {
        matches!(self, Self::Layered | Self::Resized)
    }
}
