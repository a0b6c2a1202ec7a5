//! All that Berth knows about one kind of workload.

use std::sync::Arc;

use berth_k8s::{BadField, Resource, WorkloadKind};
use berth_model::{
    forecast::Finding,
    launch::Intent,
    workload::{Ending, Restart, WorkloadName},
};
use berth_placement::snapshot::Snapshot;
use serde_json::{Value, json};

use super::{Coded, Hooks, Lineage, Queueing, Slot, declared, slot};
use crate::json::text;

/// A copy costs a reference count at most.
#[derive(Clone)]
pub enum KindSpec {
    Coded(&'static Coded),
    /// By Berth or by an admin.
    Declared(Arc<WorkloadKind>),
}

/// Whose role in the chart covers the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Users,
    Admins,
}

/// What becomes of a workload's data when it is deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Data {
    /// The claims that it owns go with it.
    Owned,
    /// It owns only claims that were meant to go with it.
    Ephemeral,
    /// It has a claim for each ordinal and a policy for them. A successor of the same name adopts them.
    PerOrdinal,
    /// Its operator deletes its files, in claims that others share.
    Files,
}

/// What takes a workload's pods away and keeps the object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop<'a> {
    Never,
    /// `true` at this JSON pointer.
    Suspend(&'a str),
    /// `false` at this one.
    Started(&'a str),
    Annotation(&'a str),
    /// A count of zero.
    Replicas,
}

impl Stop<'_> {
    pub const SUSPEND: Self = Self::Suspend("/spec/suspend");
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScaleLimit {
    None,
    AtMost(u32),
    /// This says why.
    Never(String),
}

impl KindSpec {
    pub fn resource(&self) -> &Resource {
        match self {
            Self::Coded(coded) => &coded.resource,
            Self::Declared(declared) => declared.resource(),
        }
    }

    /// What lists, addresses and the history call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Coded(coded) => &coded.resource.kind,
            Self::Declared(declared) => declared.kind(),
        }
    }

    pub fn audience(&self) -> Audience {
        self.coded().map_or(Audience::Users, |coded| coded.audience)
    }

    pub fn workload_name(&self, stored: &Value) -> WorkloadName {
        WorkloadName { kind: self.name().to_owned(), name: text(&stored["metadata"]["name"]) }
    }

    /// The workload's pod sets, the main one first.
    pub fn slots(&self, object: &Value, snapshot: &Snapshot) -> Result<Vec<Slot>, BadField> {
        let mut slots = match self {
            Self::Coded(coded) => (coded.slots)(object, snapshot),
            Self::Declared(declared) => declared::slots(declared, object),
        }?;
        slot::tell_apart(&mut slots);
        Ok(slots)
    }

    /// `None` while it has not ended.
    pub fn ending(&self, stored: &Value) -> Option<Ending> {
        match self {
            Self::Coded(coded) => coded.ends.of(&stored["status"]),
            Self::Declared(declared) => declared::ending(&declared.spec, stored),
        }
    }

    /// What its controller does when its pod templates change. `None` if it would ignore the change.
    pub fn restart(&self, object: &Value) -> Option<Restart> {
        match self {
            Self::Coded(coded) => (coded.restart)(object),
            Self::Declared(declared) => Some(declared::restart(&declared.spec)),
        }
    }

    /// How far its controller would follow a change to its count.
    pub fn scale_limit(&self, stored: &Value) -> ScaleLimit {
        let never = |why: &str| ScaleLimit::Never(why.to_owned());
        match crate::intent::of(stored) {
            _ if self.ending(stored).is_some() => never("It has ended."),
            Some(Intent::Notebook) => never("A notebook is one pod."),
            Some(Intent::Train) => never("Its pods wait for each other. Launch it anew with another number of nodes."),
            Some(Intent::Serve) | None => self.coded().map_or(ScaleLimit::None, |coded| (coded.scale_limit)(stored)),
        }
    }

    /// A JSON patch that gives a pod set this many replicas, if it can be scaled.
    /// `pods` are the names of its pods, those that matter least first.
    pub fn scale(&self, object: &Value, slot: &Slot, replicas: u32, pods: &[&str]) -> Option<Value> {
        match &slot.replicas_at {
            Some(path) => Some(json!([{ "op": "add", "path": path, "value": replicas }])),
            None => self.hooks().scale(object, &slot.name, replicas, pods),
        }
    }

    /// `None` for a workload that Kueue does not manage.
    pub fn queueing(&self, object: &Value) -> Option<Queueing<'_>> {
        match self {
            Self::Coded(coded) => (coded.queueing)(object),
            Self::Declared(declared) => declared::queueing(&declared.spec, object),
        }
    }

    /// Why its operator would make no pods for it, or others than Berth expects, although the API server takes it.
    pub fn objections(&self, object: &Value, snapshot: &Snapshot) -> Vec<Finding> {
        self.hooks().objections(object, snapshot)
    }

    /// From a pod's labels: the name of its pod set, if the pod is of this kind and the kind has several.
    pub(super) fn pod_set_of<'a>(&'a self, labels: &'a Value) -> Option<&'a str> {
        match self {
            Self::Coded(coded) => (coded.pod_set_of)(labels),
            Self::Declared(declared) => declared::trace(&declared.spec, |key| labels[key].as_str())?.pod_set,
        }
    }

    /// Whether it may make workloads of this kind on the way to its pods.
    pub(crate) fn passes(&self, kind: &str) -> bool {
        match self {
            Self::Coded(coded) => coded.lineage.passes(kind),
            // Its labels tell better than that.
            Self::Declared(declared) => declared.spec.pod_labels.is_empty(),
        }
    }

    /// `None` for a declared kind, whose labels tell its pods.
    pub(crate) fn lineage(&self) -> Option<Lineage> {
        self.coded().map(|coded| coded.lineage)
    }

    pub(crate) fn stop(&self) -> Stop<'_> {
        match self {
            Self::Coded(coded) => coded.stop,
            Self::Declared(declared) => declared::stop(&declared.spec),
        }
    }

    pub(crate) fn data(&self) -> Data {
        self.coded().map_or(Data::Owned, |coded| coded.data)
    }

    pub(crate) fn hooks(&self) -> &dyn Hooks {
        match self {
            Self::Coded(coded) => coded.hooks,
            Self::Declared(declared) => &declared.spec,
        }
    }

    fn coded(&self) -> Option<&'static Coded> {
        if let Self::Coded(coded) = self { Some(coded) } else { None }
    }
}

impl PartialEq for KindSpec {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(one), Self::Declared(other)) if one.spec != other.spec => false,
            _ => self.resource() == other.resource(),
        }
    }
}
