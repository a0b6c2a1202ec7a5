//! Controllers that keep the status of one kind.

use std::{
    collections::HashMap,
    future::ready,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use berth_k8s::Resource;
use berth_model::problem::Problem;
use berth_placement::snapshot::Snapshot;
use futures::StreamExt;
use kube::{
    ResourceExt,
    api::DynamicObject,
    runtime::{
        Controller,
        controller::{self, Action},
        reflector::Store,
    },
};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{Api, Feed, api::dynamic, watch::watch_config};

/// Before a failed step is tried again, between looks for a kind that is not installed, and between two rounds of reviews.
const PAUSE: Duration = Duration::from_secs(3);

/// What a controller makes of one object.
#[derive(Default)]
pub struct Review {
    /// The whole status that it should have. It is written only if it differs.
    pub status: Option<Value>,
    /// When to look again, even if the object has not changed.
    pub again: Option<Duration>,
}

/// What a review reads besides its object, and so when it is outdated.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    /// Each object is reviewed again after a setting has changed.
    Settings,
    /// Its changes are far too many to wake a controller for, so a review says when to look again.
    Snapshot,
}

/// Judges an object. It runs off the async threads, for one object at a time.
pub type Reviewer = fn(&Value, &Peers, &Snapshot) -> Review;

/// All objects of the kind, with every status that this controller has written, even if the watch has yet to bring it.
pub struct Peers {
    watched: Store<DynamicObject>,
    /// By the resource version that the write replaced.
    written: Mutex<HashMap<String, Arc<DynamicObject>>>,
}

impl Peers {
    pub fn with_status(&self, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let current = self.watched.state().into_iter().map(|object| self.current(object));
        current.filter(|object| is_wanted(&object.data["status"])).map(|object| json!(*object)).collect()
    }

    fn current(&self, mut object: Arc<DynamicObject>) -> Arc<DynamicObject> {
        let written = self.written();
        while let Some(newer) = object.metadata.resource_version.as_ref().and_then(|version| written.get(version)) {
            object = newer.clone();
        }
        object
    }

    fn remember(&self, replaced: &DynamicObject, stored: DynamicObject) {
        let Some(version) = replaced.resource_version().filter(|old| Some(old) != stored.resource_version().as_ref())
        else {
            return;
        };
        let mut written = self.written();
        // What is kept is reached from a version that the watch still shows.
        let mut kept = HashMap::new();
        for object in self.watched.state() {
            let mut version = object.resource_version();
            while let Some((replaced, newer)) = version.and_then(|version| written.remove_entry(&version)) {
                version = newer.resource_version();
                kept.insert(replaced, newer);
            }
        }
        kept.insert(version, stored.into());
        *written = kept;
    }

    fn written(&self) -> MutexGuard<'_, HashMap<String, Arc<DynamicObject>>> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Context {
    api: Api,
    feed: Feed,
    resource: Resource,
    peers: Peers,
    review: Reviewer,
}

impl Api {
    /// Reviews each object of a kind whenever it changes, for as long as it is polled. It waits for a kind that is
    /// not installed, and falls back on its older version.
    pub async fn control(&self, resource: &Resource, feed: &Feed, reads: Reads, review: Reviewer) {
        let mut last_failure = String::new();
        loop {
            if let Ok(served) = self.served(resource).await {
                let failure = self.control_until_failure(&served, feed.clone(), reads, review).await;
                if failure != last_failure {
                    tracing::warn!("cannot watch {}: {failure}", resource.plural);
                }
                last_failure = failure;
            }
            sleep(PAUSE).await;
        }
    }

    /// A watch that fails is not resumed, since the kind may be gone or have another version by now.
    async fn control_until_failure(&self, resource: &Resource, feed: Feed, reads: Reads, review: Reviewer) -> String {
        let mut controller = Controller::new_with(self.everywhere(resource), watch_config(), dynamic(resource))
            .with_config(controller::Config::default().concurrency(1));
        if reads == Reads::Settings {
            controller = controller.reconcile_all_on(feed.changes_of_settings(PAUSE));
        }
        let peers = Peers { watched: controller.store(), written: Mutex::default() };
        let context = Context { api: self.clone(), feed, resource: resource.clone(), peers, review };
        let failures = controller.run(reconcile, retry, context.into()).filter_map(|outcome| {
            ready(match outcome {
                Err(controller::Error::QueueError(failure)) => Some(failure.to_string()),
                _ => None,
            })
        });
        failures.boxed().next().await.unwrap_or_default()
    }
}

/// The write carries the resource version that was reviewed, so it never undoes another writer's.
async fn reconcile(watched: Arc<DynamicObject>, context: Arc<Context>) -> Result<Action, Problem> {
    let snapshot = context.feed.snapshot().await?;
    let object = context.peers.current(watched);
    let (reviewed, shared) = (object.clone(), context.clone());
    let review = tokio::task::spawn_blocking(move || (shared.review)(&json!(*reviewed), &shared.peers, &snapshot));
    let Review { status, again } = review.await.map_err(|error| Problem::Internal(error.to_string()))?;

    if let Some(status) = status.filter(|status| *status != object.data["status"]) {
        let Context { api, resource, peers, .. } = &*context;
        let mut changed = DynamicObject::clone(&object);
        changed.data["status"] = status;
        peers.remember(&object, api.replace_status(resource, &changed).await?);
    }
    Ok(again.map_or_else(Action::await_change, Action::requeue))
}

fn retry(object: Arc<DynamicObject>, problem: &Problem, context: Arc<Context>) -> Action {
    if !matches!(problem, Problem::Changed(_) | Problem::NotFound(_) | Problem::Loading) {
        tracing::warn!("cannot keep the status of {} {}: {problem}", context.resource.kind, object.name_any());
    }
    Action::requeue(PAUSE)
}
