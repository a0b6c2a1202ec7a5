//! Why a pod that exists is waiting.

use berth_model::{forecast::Forecast, problem::Problem};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use serde_json::json;

use crate::{
    kinds::pod::BarePod,
    render::{self, Treatment},
};

pub enum Why {
    Waiting(Box<Forecast>),
    /// It is not waiting for a node; this says where it stands.
    NotWaiting(String),
}

pub fn why(namespace: &str, name: &str, snapshot: &Snapshot, detail: Detail) -> Result<Why, Problem> {
    let resident = snapshot.pods.get(namespace, name);
    let resident = resident.ok_or_else(|| Problem::NotFound(format!("Pod {name} in namespace {namespace}")))?;
    let Some(pod) = snapshot.waiting.get(namespace, name) else {
        let place = resident.node_name(&snapshot.nodes).map(|node| format!(" on {node}")).unwrap_or_default();
        return Ok(Why::NotWaiting(format!("Pod {name} is not waiting for a node: it is {}{place}.", resident.phase)));
    };
    let rendered = render::render(&BarePod, json!(pod), namespace, Treatment::Stored, snapshot)?;
    Ok(Why::Waiting(Box::new(rendered.forecast(snapshot, detail))))
}
