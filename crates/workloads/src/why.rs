//! Why a pod that exists is waiting.

use berth_model::{
    problem::Problem,
    workload::{Event, PodState, Why},
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use serde_json::{Value, json};

use crate::{
    kinds::pod::POD,
    render::{self, Rendered, Treatment},
    running::events,
};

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

/// The pod as a workload to forecast, if it is waiting for a node.
pub fn waiting(namespace: &str, name: &str, snapshot: &Snapshot) -> Result<Option<Rendered>, Problem> {
    let render = |pod| render::render(&POD, json!(pod), namespace, Treatment::Stored, snapshot);
    Ok(snapshot.waiting.get(namespace, name).map(render).transpose()?)
}

fn state(namespace: &str, name: &str, snapshot: &Snapshot) -> Result<PodState, Problem> {
    let info = snapshot.pods.get(namespace, name);
    let info = info.ok_or_else(|| Problem::NotFound(format!("Pod {name} in namespace {namespace}")))?;
    let Some(rendered) = waiting(namespace, name, snapshot)? else {
        let place = info.node_name(&snapshot.nodes).map(|node| format!(" on {node}")).unwrap_or_default();
        let message = format!("Pod {name} is not waiting for a node: it is {}{place}.", info.phase);
        return Ok(PodState::NotWaiting { message });
    };
    Ok(PodState::Waiting(Box::new(rendered.forecast(snapshot, Detail::Names))))
}

fn autoscaler_events(namespace: &str, name: &str, objects: &[Value]) -> Vec<Event> {
    let is_named = |one: &Value| one["name"] == name && one["namespace"].as_str().unwrap_or("default") == namespace;
    let pod = objects.iter().find(|object| object["kind"] == "Pod" && is_named(&object["metadata"]));
    let is_it = |about: &Value| {
        about["kind"] == "Pod" && is_named(about) && pod.is_none_or(|pod| !events::is_namesake(about, pod))
    };
    events::about(objects, is_it).filter(Event::is_from_autoscaler).collect()
}
