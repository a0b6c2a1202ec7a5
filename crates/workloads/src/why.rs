//! Why a pod that exists is waiting.

use std::cmp::Reverse;

use berth_model::{
    problem::Problem,
    views::{AutoscalerEvent, PodState, Why},
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    json::text,
    kinds::pod::BarePod,
    render::{self, Treatment},
};

/// Karpenter's `FailedScheduling` is also the scheduler's reason, so its events are known by their source.
const SOURCES: [&str; 2] = ["cluster-autoscaler", "karpenter"];
/// These tell an autoscaler that goes by another name.
const REASONS: [&str; 4] = ["TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp", "Nominated"];

/// The events are looked for among `objects`. If the pod is there too, those of an earlier namesake are left out.
pub fn why(
    namespace: &str,
    name: &str,
    snapshot: &Snapshot,
    objects: Result<Vec<Value>, Problem>,
) -> Result<Why, Problem> {
    Ok(Why {
        state: state(namespace, name, snapshot)?,
        autoscaler_events: autoscaler_events(namespace, name, objects.as_deref().unwrap_or_default()),
        events_problem: objects.err().map(|problem| problem.to_string()),
    })
}

fn state(namespace: &str, name: &str, snapshot: &Snapshot) -> Result<PodState, Problem> {
    let resident = snapshot.pods.get(namespace, name);
    let resident = resident.ok_or_else(|| Problem::NotFound(format!("Pod {name} in namespace {namespace}")))?;
    let Some(pod) = snapshot.waiting.get(namespace, name) else {
        let place = resident.node_name(&snapshot.nodes).map(|node| format!(" on {node}")).unwrap_or_default();
        let message = format!("Pod {name} is not waiting for a node: it is {}{place}.", resident.phase);
        return Ok(PodState::NotWaiting { message });
    };
    let rendered = render::render(&BarePod, json!(pod), namespace, Treatment::Stored, snapshot)?;
    Ok(PodState::Waiting(Box::new(rendered.forecast(snapshot, Detail::Names))))
}

fn autoscaler_events(namespace: &str, name: &str, objects: &[Value]) -> Vec<AutoscalerEvent> {
    let is_named = |one: &Value| one["name"] == name && one["namespace"].as_str().unwrap_or("default") == namespace;
    let pod = objects.iter().find(|object| object["kind"] == "Pod" && is_named(&object["metadata"]));
    let uid = pod.and_then(|pod| pod["metadata"].get("uid"));
    let is_about_it = |event: &&Value| {
        given(event, &["/regarding", "/involvedObject"]).is_some_and(|about| {
            about["kind"] == "Pod" && is_named(about) && uid.zip(about.get("uid")).is_none_or(|(own, its)| own == its)
        })
    };
    let events = objects.iter().filter(is_about_it).map(read);
    let own = events.filter(|event| SOURCES.contains(&&*event.source) || REASONS.contains(&&*event.reason));
    own.sorted_by_key(|event| Reverse(event.at)).collect()
}

/// Which fields an event has depends on the API that it was written through, and on the one that it was read through.
fn read(event: &Value) -> AutoscalerEvent {
    let words = |pointers| given(event, pointers).map(text).unwrap_or_default();
    let at = words(&[
        "/series/lastObservedTime",
        "/deprecatedLastTimestamp",
        "/lastTimestamp",
        "/eventTime",
        "/metadata/creationTimestamp",
    ]);
    AutoscalerEvent {
        at: at.parse().ok(),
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
