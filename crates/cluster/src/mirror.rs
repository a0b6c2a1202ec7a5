//! One kind's objects, each reduced to the little that is needed of it, and kept current by a watch.

use std::{collections::BTreeMap, mem, pin::pin, time::Duration};

use berth_k8s::Resource;
use berth_model::problem::Problem;
use futures::{Stream, StreamExt};
use kube::{ResourceExt, api::DynamicObject, runtime::watcher::Event};
use serde_json::{Value, json};
use tokio::{sync::watch, task::JoinSet, time::timeout};

use crate::{
    Api, Scope,
    watch::{Watched, watch_forever},
};

/// How long a reader waits for the first listing.
const LOAD_PATIENCE: Duration = Duration::from_secs(5);

/// By namespace and name.
type Objects<T> = BTreeMap<(String, String), T>;

/// It is watched until this is dropped.
pub struct Mirror<T> {
    objects: watch::Receiver<Result<Objects<T>, Problem>>,
    _watch: JoinSet<()>,
}

impl<T: Clone + Send + Sync + 'static> Mirror<T> {
    /// An object for which `reduce` gives nothing is not kept.
    pub fn watch(api: &Api, resource: Resource, reduce: impl Fn(Value) -> Option<T> + Send + 'static) -> Self {
        let (sender, objects) = watch::channel(Err(Problem::Loading));
        let mut watch = JoinSet::new();
        watch.spawn(reflect(watch_forever(api.clone(), resource, None), reduce, sender));
        Self { objects, _watch: watch }
    }

    /// Fails while the watch does, so it never gives what it knows to be out of date.
    pub async fn within(&self, scope: Scope<&str>) -> Result<Vec<T>, Problem> {
        let mut objects = self.objects.clone();
        _ = timeout(LOAD_PATIENCE, objects.wait_for(|objects| !matches!(objects, Err(Problem::Loading)))).await;
        let objects = objects.borrow();
        let rest = objects.as_ref().map_err(Clone::clone)?.range((scope.as_field().to_owned(), String::new())..);
        Ok(rest.take_while(|((namespace, _), _)| scope.contains(namespace)).map(|(_, one)| one.clone()).collect())
    }
}

async fn reflect<T>(
    events: impl Stream<Item = Watched>,
    reduce: impl Fn(Value) -> Option<T>,
    published: watch::Sender<Result<Objects<T>, Problem>>,
) {
    let key = |object: &DynamicObject| (object.namespace().unwrap_or_default(), object.name_any());
    let set = |key, value: Option<T>| {
        published.send_modify(|objects| match (objects, value) {
            (Ok(objects), Some(value)) => _ = objects.insert(key, value),
            (Ok(objects), None) => _ = objects.remove(&key),
            (Err(_), _) => {}
        });
    };
    let (mut events, mut listing) = (pin!(events), Objects::new());
    while let Some(event) = events.next().await {
        match event {
            Ok(Event::Init) => listing.clear(),
            Ok(Event::InitApply(object)) => listing.extend(reduce(json!(object)).map(|value| (key(&object), value))),
            Ok(Event::InitDone) => _ = published.send_replace(Ok(mem::take(&mut listing))),
            Ok(Event::Apply(object)) => set(key(&object), reduce(json!(object))),
            Ok(Event::Delete(object)) => set(key(&object), None),
            Err(problem) => _ = published.send_replace(Err(problem)),
        }
    }
}
