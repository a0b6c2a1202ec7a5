//! A scheduler extender that turns down every node for a probe, with the node's name as the reason.
//!
//! So a probe is never bound, and its `PodScheduled` condition names the nodes that passed every filter.

use axum::{Json, Router, routing::post};
use serde_json::{Map, Value, json};
use tokio::net::TcpListener;

/// The annotation that makes a pod a probe.
pub const PROBE: &str = "probe";
/// What the reason for a feasible node starts with.
pub const OFFERED: &str = "offered ";

/// Serves until the runtime ends. Returns the entry for the scheduler's configuration.
pub async fn start() -> Value {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/filter", post(filter))).into_future());
    json!({"urlPrefix": url, "filterVerb": "filter", "nodeCacheCapable": true, "httpTimeout": "60s"})
}

async fn filter(Json(request): Json<Value>) -> Json<Value> {
    let nodes = &request["NodeNames"];
    if request["Pod"]["metadata"]["annotations"][PROBE].is_null() {
        return Json(json!({"NodeNames": nodes}));
    }
    let names = nodes.as_array().unwrap().iter().filter_map(Value::as_str);
    let failed: Map<_, _> = names.map(|node| (node.to_owned(), format!("{OFFERED}{node}").into())).collect();
    Json(json!({"NodeNames": [], "FailedNodes": failed}))
}
