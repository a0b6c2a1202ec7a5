//! The layers of one pod set, merged and written into the manifest.

use std::collections::BTreeMap;

use berth_k8s::{BadField, Container, Pod, Requirement, Requirements};
use berth_model::{
    layers::{Conflict, Field, Layer, Resolved, Size, Source, Sourced},
    resources::MEMORY,
};
use berth_placement::layers::{self, Contribution};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    TEMPLATE_ANNOTATION, Treatment,
    applied::{self, Applied},
    contributions::{ClusterLayers, place, runtime_layer, size_layer, workload_layer},
};
use crate::{
    json,
    kinds::{Form, Slot},
    template::{sizing, template_layer},
};

pub(super) struct Resolution {
    /// The source of what the manifest itself says.
    pub workload: Source,
    pub resolved: Resolved,
    pub conflicts: Vec<Conflict>,
    pub applied: Vec<Applied>,
    revisions: BTreeMap<Source, String>,
}

/// A pod set before any layer.
pub(super) struct Declared {
    own: Pod,
    /// With what its runtime and its operator give it.
    whole: Pod,
}

impl Declared {
    pub fn of(slot: &Slot, object: &Value) -> Result<Self, BadField> {
        let whole = slot.declared(object)?;
        Ok(Self { own: if slot.runtime().is_some() { slot.own(object)? } else { whole.clone() }, whole })
    }
}

impl Resolution {
    pub(super) fn new(workload: Source) -> Self {
        Self {
            workload,
            resolved: Resolved::default(),
            conflicts: Vec::new(),
            applied: Vec::new(),
            revisions: BTreeMap::new(),
        }
    }

    /// Gives the pod as it is declared afterwards.
    pub(super) fn merge(
        &mut self,
        object: &mut Value,
        slot: &Slot,
        Declared { own: mut pod, whole }: Declared,
        cluster: &mut ClusterLayers,
    ) -> Result<Pod, BadField> {
        if let Form::Fixed { gets_policy, .. } = slot.form {
            let layers = [
                Some(workload_layer(self.workload.clone(), &pod, None)),
                cluster.policy().filter(|_| gets_policy).cloned(),
            ];
            (self.resolved, self.conflicts) =
                layers::merge(&slot.name, &layers.into_iter().flatten().collect::<Vec<_>>());
            self.conflicts.extend(cluster.reservation_conflicts(&slot.name, &self.resolved, slot.per_node.is_some()));
            place(&mut pod, &self.resolved);
            return Ok(pod);
        }
        let chosen = whole.metadata.annotations.get(TEMPLATE_ANNOTATION).filter(|_| cluster.treatment.has_all_layers());
        let (template, revision) = chosen.and_then(|name| cluster.template(name)).unzip();
        let asked = pod.spec.containers.first().map(|main| main.resources.effective_requests()).unwrap_or_default();
        let template = template.map(|template| template.following(&asked));
        let yielding = pod.spec.containers.first_mut().filter(|_| cluster.treatment == Treatment::Resized);
        let zeros =
            yielding.zip(template.as_ref()).map(|(own, template)| sizing::give_way(&mut own.resources, template));
        let given = template.as_ref().map(|template| {
            let layer = template_layer(template, &pod);
            let [requests, limits] = [layer.resources.requests, layer.resources.limits]
                .map(|amounts| zeros.clone().into_iter().flatten().chain(amounts).collect());
            let resources = Requirements { requests, limits };
            cluster.fitted(Contribution { revision, resources, ..layer }, slot)
        });
        let imposed: Vec<_> =
            cluster.imposed(&slot.name).into_iter().map(|layer| cluster.fitted(layer, slot)).collect();
        let stored_layers: Vec<_> = given.iter().chain(&imposed).collect();
        self.revisions =
            stored_layers.iter().filter_map(|layer| Some((layer.from.clone(), layer.revision.clone()?))).collect();

        let mut own = workload_layer(self.workload.clone(), &pod, template.as_ref());
        // Only those that a layer also sets: others may hold a whole manifest, with its environment values.
        own.annotations = json::read_at(object, &slot.metadata("annotations"))?;
        own.annotations.retain(|key, _| stored_layers.iter().any(|layer| layer.annotations.contains_key(key)));
        let default = slot
            .default_size
            .as_ref()
            .filter(|_| own.resources.is_empty() && cluster.treatment.has_layers())
            .map(size_layer);
        let runtime = slot.runtime().map(|name| Source::new(Layer::Operator, name));
        let inherited = runtime.clone().map(|from| runtime_layer(from, &whole));
        let layers = [Some(own), given.or(default)].into_iter().flatten().chain(imposed).chain(inherited).collect();
        let (mut resolved, mut conflicts) = cluster.merge(&slot.name, &whole, layers);
        resolved
            .node_selector
            .retain(|_, one| one.from.layer != Layer::Default || !slot.lacks.contains(&"nodeSelector"));
        conflicts.extend(cluster.reservation_conflicts(&slot.name, &resolved, slot.per_node.is_some()));
        template.iter().for_each(|template| sizing::name_ranges(&mut conflicts, template));
        let is_spark = matches!(slot.form, Form::Spark(_));
        if !is_spark {
            self.add_entries(object, slot, Field::Resources, &resolved.resources.clone().into());
        }
        self.add_entries(object, slot, Field::NodeSelector, &resolved.node_selector);
        // A list in the manifest replaces the runtime's, and so has to repeat it.
        let adds_any = resolved.tolerations.iter().any(|one| is_added(&one.from));
        for toleration in resolved.tolerations.iter().filter(|one| adds_any && one.from.layer != Layer::Workload) {
            self.add(
                object,
                slot,
                Field::Tolerations,
                &toleration.value.key,
                toleration.from.gives(json!(toleration.value)),
            );
        }
        self.add_affinity(object, slot, &whole, &resolved.node_affinity);
        self.add_entries(object, slot, Field::Classes, &resolved.classes);
        for (name, one) in resolved.claims.iter().filter(|(_, one)| is_added(&one.from)) {
            for entry in [json!({ "name": name, applied::CLAIM_TEMPLATE: one.value }), json!({ "name": name })] {
                self.add(object, slot, Field::Claims, name, one.from.gives(entry));
            }
        }
        self.add_entries(object, slot, Field::WorkloadLabels, &resolved.workload_labels);
        self.add_entries(object, slot, Field::Labels, &resolved.labels);
        self.add_entries(object, slot, Field::Annotations, &resolved.annotations);
        if is_spark {
            conflicts.extend(self.size_spark(object, slot, &resolved.resources)?);
        }
        let pod = slot.declared(object)?;
        runtime
            .zip(pod.spec.containers.first())
            .into_iter()
            .for_each(|(from, main)| credit(&mut resolved, main, &from));
        (self.resolved, self.conflicts) = (resolved, conflicts);
        Ok(pod)
    }

    /// Its fields stand among the others, and come last so that they keep their order when it is rendered again.
    fn size_spark(&mut self, object: &mut Value, slot: &Slot, size: &Size) -> Result<Option<Conflict>, BadField> {
        let (mut written, asked) = (size.clone(), size.requests.get(MEMORY));
        // Spark makes the request the limit, and an older operator has no field for another.
        written.limits.retain(|name, limit| name != MEMORY || asked.is_none_or(|asked| asked.value != limit.value));
        self.add_entries(object, slot, Field::Resources, &written.into());
        let taken = slot
            .declared(object)?
            .spec
            .containers
            .first()
            .and_then(|main| main.resources.requests.get(MEMORY).copied());
        Ok(taken.zip(asked).filter(|(taken, asked)| *taken > asked.value).map(|(taken, asked)| Conflict {
            pod_set: slot.name.clone(),
            field: Field::Resources,
            key: MEMORY.to_owned(),
            values: vec![
                self.workload.gives(format!("{taken} with the least heap")),
                asked.from.gives(asked.value.to_string()),
            ],
        }))
    }

    /// Writes a value into the pod set's template, and records it.
    pub(super) fn add(&mut self, object: &mut Value, slot: &Slot, field: Field, key: &str, value: Sourced<Value>) {
        let Sourced { value, from: source } = value;
        let revision = self.revisions.get(&source).cloned();
        let applied = Applied { pod_set: slot.name.clone(), field, key: key.to_owned(), value, source, revision };
        applied.write(object, slot);
        self.applied.push(applied);
    }

    /// A node has to match just one term, so each gets every requirement. An empty term matches no node, and stays so.
    fn add_affinity(&mut self, object: &mut Value, slot: &Slot, pod: &Pod, requirements: &[Sourced<Requirement>]) {
        let terms = pod.spec.node_affinity().map_or(&[][..], |affinity| &affinity.node_selector_terms);
        for (index, term) in (0..terms.len().max(1)).map(|index| (index, terms.get(index))) {
            let lacks = |one: &&Sourced<Requirement>| {
                term.is_none_or(|term| {
                    term.requirements().next().is_some() && !term.match_expressions.contains(&one.value)
                })
            };
            for one in requirements.iter().filter(lacks) {
                adopt_affinity(object, slot, pod);
                self.add(object, slot, Field::NodeAffinity, &index.to_string(), one.from.gives(json!(one.value)));
            }
        }
    }

    fn add_entries<T: Serialize>(
        &mut self,
        object: &mut Value,
        slot: &Slot,
        field: Field,
        entries: &BTreeMap<String, Sourced<T>>,
    ) {
        for (key, entry) in entries.iter().filter(|(_, entry)| is_added(&entry.from)) {
            self.add(object, slot, field, key, entry.from.gives(json!(entry.value)));
        }
    }
}

fn is_added(from: &Source) -> bool {
    !matches!(from.layer, Layer::Workload | Layer::Operator)
}

/// An affinity in the manifest replaces the one that the pod inherits, so it has to begin as a copy of that.
fn adopt_affinity(object: &mut Value, slot: &Slot, pod: &Pod) {
    if slot.runtime().is_some()
        && object.pointer(&applied::terms_of(slot)).is_none()
        && let Some(own) = json::object_at(object, &slot.spec("affinity"))
        && let Value::Object(whole) = json!(pod.spec.affinity)
    {
        own.extend(whole);
    }
}

/// The amounts that no layer gave are the runtime's.
fn credit(resolved: &mut Resolved, main: &Container, runtime: &Source) {
    let size = &mut resolved.resources;
    for (shown, amounts) in [(&mut size.requests, &main.resources.requests), (&mut size.limits, &main.resources.limits)]
    {
        for (name, amount) in amounts {
            shown.entry(name.clone()).or_insert_with(|| runtime.gives(*amount));
        }
    }
}
