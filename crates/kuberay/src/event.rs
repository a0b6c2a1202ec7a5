//! Kubernetes' events, as replies carry them.

use std::collections::HashMap;

use berth_k8s::Resource;
use berth_workloads::json::text;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use crate::proto::{Count, messages};

/// The object that an event is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// Stored events, by what they are about.
#[derive(Default)]
pub struct Events(HashMap<Subject, Vec<Value>>);

messages! {
    /// A `ClusterEvent` or a `RayServiceEvent`, which are alike.
    pub struct Event {
        id: String,
        name: String,
        created_at: String,
        first_timestamp: String,
        last_timestamp: String,
        reason: String,
        message: String,
        r#type: String,
        count: Count,
    }
}

impl Subject {
    pub(crate) fn of(resource: &Resource, object: &Value) -> Self {
        let metadata = &object["metadata"];
        Self { kind: resource.kind.to_string(), namespace: text(&metadata["namespace"]), name: text(&metadata["name"]) }
    }
}

impl Events {
    pub const RESOURCE: &Resource = &Resource::new("events.k8s.io/v1", "Event", "events");

    pub fn new(stored: Vec<Value>) -> Self {
        Self(stored.into_iter().into_group_map_by(|event| Subject {
            kind: text(&event["regarding"]["kind"]),
            namespace: text(&event["metadata"]["namespace"]),
            name: text(&event["regarding"]["name"]),
        }))
    }

    /// Each event's name starts with `prefix`.
    pub(crate) fn about(&self, subjects: &[Subject], prefix: &str) -> Vec<Event> {
        let stored = subjects.iter().filter_map(|subject| self.0.get(subject)).flatten();
        stored.map(|event| Event::read(event, prefix)).collect()
    }
}

impl Event {
    /// Which fields hold the times and the count depends on the API that the event was written through.
    fn read(event: &Value, prefix: &str) -> Self {
        let (id, series) = (text(&event["metadata"]["name"]), &event["series"]);
        Self {
            name: format!("{prefix}-{id}"),
            id,
            created_at: text(&event["metadata"]["creationTimestamp"]),
            first_timestamp: first_time(&[&event["eventTime"], &event["deprecatedFirstTimestamp"]]),
            last_timestamp: first_time(&[
                &series["lastObservedTime"],
                &event["deprecatedLastTimestamp"],
                &event["eventTime"],
            ]),
            reason: text(&event["reason"]),
            message: text(&event["note"]),
            r#type: text(&event["type"]),
            count: series.get("count").unwrap_or(&event["deprecatedCount"]).into(),
        }
    }
}

/// The first of these that is a time, in whole seconds.
fn first_time(candidates: &[&Value]) -> String {
    let time = candidates.iter().find_map(|value| value.as_str()?.parse::<Timestamp>().ok());
    time.map(|time| format!("{time:.0}")).unwrap_or_default()
}
