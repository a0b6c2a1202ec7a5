//! Events, from either of the two APIs that hold them.

use std::{cmp::Reverse, collections::HashSet};

use berth_k8s::Owner;
use berth_model::workload::{Event, WorkloadName};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::{json::text, kinds::KindSpec};

const SUBJECT: [&str; 2] = ["/regarding", "/involvedObject"];

/// Those of a stored workload, of its pods and of what makes them. The newest come first.
pub fn of_workload(
    kind: &KindSpec,
    object: &Value,
    events: &[Value],
    snapshot: &Snapshot,
) -> std::vec::IntoIter<Event> {
    let (metadata, slots) = (&object["metadata"], kind.slots(object, snapshot).unwrap_or_default());
    let namespace = metadata["namespace"].as_str().unwrap_or_default();
    let pods: HashSet<_> =
        slots.iter().flat_map(|slot| slot.pods(object, namespace, snapshot)).map(|(name, _)| name).collect();
    // A pod that the API server refuses shows only in the events of what tried to make it.
    let makes_pods = |subject: &Value| {
        let Ok(maker) = Owner::deserialize(subject) else { return false };
        slots.iter().any(|slot| slot.is_made_by(&maker, object, namespace, snapshot) == Some(true))
    };
    about(events, |subject| {
        let name = subject["name"].as_str().unwrap_or_default();
        match &*berth_k8s::kind_of(subject) {
            own if own == kind.name() => metadata["name"] == name && !is_namesake(subject, object),
            "Pod" => pods.contains(name),
            _ => makes_pods(subject),
        }
    })
}

/// Those whose subject passes a test. The newest come first.
pub fn about<'a>(events: &'a [Value], is_wanted: impl Fn(&'a Value) -> bool) -> std::vec::IntoIter<Event> {
    let wanted = events.iter().filter(|event| given(event, &SUBJECT).is_some_and(&is_wanted));
    wanted.map(read).sorted_by_key(|event| Reverse(event.at))
}

/// Whether an event's subject is an earlier object of the same name.
pub fn is_namesake(subject: &Value, object: &Value) -> bool {
    subject.get("uid").zip(object["metadata"].get("uid")).is_some_and(|(its, own)| its != own)
}

/// Which fields an event has depends on the API that it was written through, and on the one that it was read through.
fn read(event: &Value) -> Event {
    let words = |pointers| given(event, pointers).map(text).unwrap_or_default();
    let at = words(&[
        "/series/lastObservedTime",
        "/deprecatedLastTimestamp",
        "/lastTimestamp",
        "/eventTime",
        "/metadata/creationTimestamp",
    ]);
    let subject = given(event, &SUBJECT).unwrap_or(&Value::Null);
    Event {
        at: at.parse().ok(),
        about: WorkloadName { kind: berth_k8s::kind_of(subject).into_owned(), name: text(&subject["name"]) },
        is_warning: event["type"] == "Warning",
        source: words(&[
            "/reportingController",
            "/reportingComponent",
            "/deprecatedSource/component",
            "/source/component",
        ]),
        reason: text(&event["reason"]),
        message: words(&["/note", "/message"]),
        count: given(event, &["/series/count", "/deprecatedCount", "/count"]).and_then(Value::as_u64).unwrap_or(1),
    }
}

/// The first of these fields that is set.
fn given<'a>(event: &'a Value, pointers: &[&str]) -> Option<&'a Value> {
    pointers.iter().filter_map(|pointer| event.pointer(pointer)).find(|value| !value.is_null() && *value != "")
}
