//! Stopping a workload and resuming it, with the size that it had.

use std::collections::BTreeMap;

use berth_model::{launch::Intent, problem::Problem};
use berth_placement::snapshot::Snapshot;
use serde_json::{Value, json};

use super::StoredWorkload;
use crate::{
    intent, json,
    kinds::{self, Hold, KindSpec, Stop},
    reading::tidy,
    running::{self, STOPPED},
};

const ANNOTATIONS: &str = "/metadata/annotations";

/// How to resume a workload.
pub enum Resumption {
    /// The object as it is to be. With `active`, Kueue's Workload gets that value too, since Kueue owns `suspend`.
    Edit { object: Value, active: Option<bool> },
    /// A Job that has ended runs no more. This manifest takes its place.
    Replace(Value),
}

impl StoredWorkload {
    pub fn is_stopped(&self, snapshot: &Snapshot) -> bool {
        if self.kind.ending(&self.object).is_some() {
            return intent::of(&self.object) == Some(Intent::Notebook);
        }
        if self.is_held_by_kueue(snapshot) {
            let is_marked = running::is_stopped_by_berth(&self.object);
            return self.queued.as_ref().map_or(is_marked, |queued| queued["spec"]["active"] == false);
        }
        match self.kind.stop() {
            Stop::Never => false,
            Stop::Suspend(at) => self.object.pointer(at).is_some_and(|suspend| suspend == true),
            Stop::Started(at) => self.object.pointer(at).is_none_or(|started| started != true),
            Stop::Annotation(key) => self.object["metadata"]["annotations"].get(key).is_some_and(|it| it != "false"),
            Stop::Replicas => self.counts(snapshot).values().all(|count| *count == 0),
        }
    }

    /// Why it can be neither stopped nor resumed.
    pub fn check_switchable(&self, snapshot: &Snapshot) -> Result<(), Problem> {
        let name = self.name();
        let why = if let Some(owner) = kinds::owner(&self.object) {
            format!("{owner} controls {name}. Stop or resume that instead.")
        } else if self.kind.stop() == Stop::Never
            || (self.kind.stop() == Stop::Replicas && self.counts(snapshot).is_empty())
        {
            format!("A {} cannot be stopped, only deleted.", name.kind)
        } else if self.kind.ending(&self.object).is_some() && !self.is_stopped(snapshot) {
            format!("{name} has ended. Run it again instead.")
        } else if self.object["kind"] == "RayJob" && self.object["spec"]["shutdownAfterJobFinishes"] != true {
            "KubeRay stops no job that keeps its cluster.".to_owned()
        } else {
            return Ok(());
        };
        Err(Problem::Inapplicable(why))
    }

    /// As for [`Resumption::Edit`].
    pub fn stopping(&self, snapshot: &Snapshot) -> Result<(Value, Option<bool>), Problem> {
        let (mut object, active) = (self.object.clone(), self.activation(false, snapshot)?);
        let counts = if self.kind.stop() == Stop::Replicas { self.counts(snapshot) } else { BTreeMap::new() };
        match self.kind.stop() {
            _ if active.is_some() => {}
            Stop::Suspend(at) => put(&mut object, at, true),
            Stop::Started(at) => put(&mut object, at, false),
            Stop::Annotation(key) => annotate(&mut object, key, "true"),
            Stop::Replicas | Stop::Never => counts.keys().for_each(|at| put(&mut object, at, 0)),
        }
        annotate(&mut object, STOPPED, &json!(counts).to_string());
        Ok((object, active))
    }

    pub fn resuming(&self, snapshot: &Snapshot) -> Result<Resumption, Problem> {
        if self.kind.ending(&self.object).is_some() {
            let mut anew = running::recreatable(resumed(&self.kind, self.as_submitted(snapshot), snapshot));
            let marks = json::object_at(&mut anew, "/spec/template/metadata/annotations");
            marks.map(|marks| marks.insert("berth.dev/resumes".to_owned(), self.object["metadata"]["uid"].clone()));
            return Ok(Resumption::Replace(anew));
        }
        let (mut object, active) = (self.object.clone(), self.activation(true, snapshot)?);
        tidy::remove(&mut object, ANNOTATIONS, &[STOPPED]);
        let object = if active.is_some() { object } else { resumed(&self.kind, self.object.clone(), snapshot) };
        Ok(Resumption::Edit { object, active })
    }

    fn is_held_by_kueue(&self, snapshot: &Snapshot) -> bool {
        matches!(self.hold(snapshot), Some(Hold::Suspend(_)))
    }

    fn activation(&self, active: bool, snapshot: &Snapshot) -> Result<Option<bool>, Problem> {
        match (self.is_held_by_kueue(snapshot), &self.queued) {
            (true, None) => Err(Problem::Inapplicable(format!(
                "Kueue starts and stops {}, and has no Workload for it that you may list. Try again in a moment.",
                self.name()
            ))),
            (is_held, _) => Ok(is_held.then_some(active)),
        }
    }

    fn counts(&self, snapshot: &Snapshot) -> BTreeMap<String, u32> {
        self.slots_of(&self.object, snapshot)
            .into_iter()
            .filter_map(|slot| slot.replicas_at.zip(slot.replicas))
            .collect()
    }
}

/// The object as it was before it was stopped. One that somebody else has scaled to zero gets one replica.
pub(super) fn resumed(kind: &KindSpec, mut object: Value, snapshot: &Snapshot) -> Value {
    let remembered = object["metadata"]["annotations"][STOPPED].as_str();
    let remembered: BTreeMap<String, u32> =
        remembered.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
    tidy::remove(&mut object, ANNOTATIONS, &[STOPPED]);
    match kind.stop() {
        Stop::Never => {}
        Stop::Suspend(at) => put(&mut object, at, false),
        Stop::Started(at) => put(&mut object, at, true),
        Stop::Annotation(key) => tidy::remove(&mut object, ANNOTATIONS, &[key]),
        Stop::Replicas => {
            let slots = kind.slots(&object, snapshot).unwrap_or_default().into_iter();
            for at in slots.filter(|slot| slot.replicas == Some(0)).filter_map(|slot| slot.replicas_at) {
                put(&mut object, &at, remembered.get(&at).copied().unwrap_or(1));
            }
        }
    }
    object
}

fn put(object: &mut Value, pointer: &str, value: impl Into<Value>) {
    if let Some((parent, key)) = pointer.rsplit_once('/') {
        json::object_at(object, parent).map(|fields| fields.insert(key.to_owned(), value.into()));
    }
}

fn annotate(object: &mut Value, key: &str, value: &str) {
    json::object_at(object, ANNOTATIONS).map(|annotations| annotations.insert(key.to_owned(), value.into()));
}
