//! What stands in for the API server: it lists the fleet, and its watch on pods tells of their churn.
//!
//! A real API server and etcd would take most of two cores for these changes, and leave Berth unmeasured.

mod churn;

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use anyhow::Result;
use axum::{
    Json, Router,
    body::Body,
    extract::{Query, State},
    http::{StatusCode, Uri},
    response::{IntoResponse, Response},
};
use berth_k8s::Kind;
use futures::stream;
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::{net::TcpListener, sync::Mutex, time::interval};

use self::churn::Churn;
use crate::fleet::{Fleet, furniture};

const PAGE: usize = 500;
const CHANGES_PER_SECOND: u32 = 200;

pub struct Generator {
    /// Each object's JSON, by the plural of its kind.
    listings: HashMap<&'static str, Vec<String>>,
    pub churn: Mutex<Churn>,
    /// From one change to the next.
    pause: Duration,
}

impl Generator {
    pub fn new(fleet: &Fleet) -> Arc<Self> {
        Self::one_of(1, fleet)
    }

    /// So many make as many changes together as one does alone.
    pub fn one_of(count: u32, fleet: &Fleet) -> Arc<Self> {
        let built_in = Kind::served().map(Kind::resource).filter(|resource| !resource.is_custom());
        let mut listings: HashMap<_, _> = built_in.map(|resource| (&*resource.plural, Vec::new())).collect();
        for (kind, object) in fleet.objects().chain(furniture::templates().map(|one| (Kind::ConfigMap, one))) {
            listings.entry(&kind.resource().plural).or_default().push(object.to_string());
        }
        let pause = Duration::from_secs(count.into()) / CHANGES_PER_SECOND;
        Self { listings, churn: Churn::of(fleet).into(), pause }.into()
    }

    /// Serves on loopback from now on, and gives a kubeconfig for it.
    pub async fn serve(self: &Arc<Self>) -> Result<NamedTempFile> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let server = format!("http://{}", listener.local_addr()?);
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer).with_state(self.clone())).into_future());
        let kubeconfig = json!({
            "current-context": "generated",
            "clusters": [{ "name": "generated", "cluster": { "server": server } }],
            "contexts": [{ "name": "generated", "context": { "cluster": "generated" } }],
        });
        let file = NamedTempFile::new()?;
        std::fs::write(&file, kubeconfig.to_string())?;
        Ok(file)
    }

    fn changes(self: Arc<Self>) -> Body {
        let ticks = interval(self.pause);
        Body::from_stream(stream::unfold((ticks, self), async |(mut ticks, generator)| {
            ticks.tick().await;
            let event = generator.churn.lock().await.next_event()?;
            Some((Ok::<_, Infallible>(format!("{event}\n")), (ticks, generator)))
        }))
    }
}

async fn answer(
    State(generator): State<Arc<Generator>>,
    Query(query): Query<HashMap<String, String>>,
    uri: Uri,
) -> Response {
    let plural = uri.path().rsplit('/').next().unwrap_or_default();
    let Some(objects) = generator.listings.get(plural) else {
        let status = json!({ "kind": "Status", "status": "Failure", "reason": "NotFound", "code": 404 });
        return (StatusCode::NOT_FOUND, Json(status)).into_response();
    };
    match query.get("watch") {
        Some(_) if plural == "pods" => generator.changes().into_response(),
        Some(_) => Body::from_stream(stream::pending::<Result<String, Infallible>>()).into_response(),
        // Only the autoscaler's status is asked for by name, and this fleet has none.
        None if query.contains_key("fieldSelector") => page(&[], 0).into_response(),
        None => page(objects, query.get("continue").and_then(|start| start.parse().ok()).unwrap_or(0)).into_response(),
    }
}

fn page(objects: &[String], start: usize) -> String {
    let end = objects.len().min(start + PAGE);
    let metadata = json!({ "resourceVersion": "1", "continue": (end < objects.len()).then(|| end.to_string()) });
    format!(r#"{{"metadata":{metadata},"items":[{}]}}"#, objects.get(start..end).unwrap_or_default().join(","))
}
