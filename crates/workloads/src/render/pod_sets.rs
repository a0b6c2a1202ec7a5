//! The first stage: a manifest's pod sets, as they were before any layer.

use berth_k8s::{BadField, Meta};
use berth_model::{
    limits::{LONGEST_NAME, MOST_POD_SETS, MOST_REPLICAS, beyond},
    workload::WorkloadName,
};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde_json::Value;

use super::{Options, Treatment, applied, head_guards, template_choice::choose_among};
use crate::{
    json,
    kinds::{self, Completion, Form, KindSpec, Slot},
};

/// A workload with the caller's choices written in, and without what the layers gave it the last time.
pub(super) struct Manifest {
    pub kind: KindSpec,
    pub object: Value,
    pub workload: WorkloadName,
    pub namespace: String,
    pub slots: Vec<Slot>,
    pub completion: Completion,
    pub treatment: Treatment,
}

pub(super) fn read(
    kind: KindSpec,
    mut object: Value,
    options: &Options,
    snapshot: &Snapshot,
) -> Result<Manifest, BadField> {
    let treatment = options.treatment;
    let metadata: Meta = json::read_at(&object, "/metadata")?;
    let namespace = if metadata.namespace.is_empty() { options.namespace.clone() } else { metadata.namespace };
    json::object_at(&mut object, "/metadata")
        .map(|metadata| metadata.insert("namespace".into(), namespace.as_str().into()));
    let completion = if treatment.has_layers() {
        kind.hooks().complete(&mut object, &namespace, snapshot)
    } else {
        Completion::default()
    };
    let workload = WorkloadName { kind: kind.name().to_owned(), name: kinds::name_of(&object) };
    let mut slots = kind.slots(&object, snapshot)?;
    check_slots(&object, &slots)?;
    slots.iter().for_each(|slot| choose_among(&mut object, slot, &options.templates));
    if treatment.has_layers() {
        check_size(&slots, [&workload.name, &namespace])?;
        applied::take_back(&mut object, &slots)?;
        if slots.iter().any(|slot| matches!(slot.form, Form::Patch(_))) {
            // What lies under a patch was read with the old values in it.
            slots = kind.slots(&object, snapshot)?;
        }
        head_guards::guard(&mut object, &slots, options.head_guards, snapshot);
        if let Some((queue, queueing)) = options.queue.as_ref().zip(kind.queueing(&object)) {
            queueing.join(&mut object, queue);
        }
    }
    Ok(Manifest { kind, object, workload, namespace, slots, completion, treatment })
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
            return Err(json::bad_field(&slot.spec("containers"), "a pod needs a container"));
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
