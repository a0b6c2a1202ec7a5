//! What stands in for the API server: it lists the fleet, and its watch on pods tells of their churn.
//! It allows everyone everything, and stores no write.
//!
//! A real API server and etcd would take most of two cores for these changes, and leave Berth unmeasured.

mod churn;
mod replies;

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use anyhow::Result;
use axum::{Router, body::Body};
use berth_k8s::Kind;
use futures::stream;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::{net::TcpListener, sync::Mutex, time::interval};

use self::churn::Churn;
use crate::fleet::Fleet;

pub const CHANGES_PER_SECOND: u32 = 200;

pub struct Generator {
    /// By the plural of their kind.
    listings: HashMap<&'static str, Vec<Stored>>,
    pub churn: Mutex<Churn>,
    /// From one change to the next. Without one, nothing changes.
    pause: Option<Duration>,
}

struct Stored {
    namespace: String,
    name: String,
    json: String,
}

impl Generator {
    /// The pods that change are those of `fleet`.
    pub fn new(fleet: &Fleet, objects: impl Iterator<Item = (Kind, Value)>, changes_per_second: u32) -> Arc<Self> {
        let mut listings = HashMap::<_, Vec<_>>::new();
        for (kind, object) in objects {
            let [namespace, name] =
                ["namespace", "name"].map(|field| object["metadata"][field].as_str().unwrap_or_default().to_owned());
            listings.entry(&*kind.resource().plural).or_default().push(Stored {
                namespace,
                name,
                json: object.to_string(),
            });
        }
        let pause = Duration::from_secs(1).checked_div(changes_per_second);
        Self { listings, churn: Churn::of(fleet).into(), pause }.into()
    }

    /// Serves on loopback from now on, and gives a kubeconfig for it.
    pub async fn serve(self: &Arc<Self>) -> Result<NamedTempFile> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let server = format!("http://{}", listener.local_addr()?);
        tokio::spawn(
            axum::serve(listener, Router::new().fallback(replies::answer).with_state(self.clone())).into_future(),
        );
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
        let Some(ticks) = self.pause.map(interval) else { return silence() };
        Body::from_stream(stream::unfold((ticks, self), async |(mut ticks, generator)| {
            ticks.tick().await;
            let event = generator.churn.lock().await.next_event()?;
            Some((Ok::<_, Infallible>(format!("{event}\n")), (ticks, generator)))
        }))
    }
}

/// A watch on which nothing happens.
fn silence() -> Body {
    Body::from_stream(stream::pending::<Result<String, Infallible>>())
}
