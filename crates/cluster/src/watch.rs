//! A watch that outlasts every failure.

use std::time::Duration;

use berth_k8s::{Only, Resource};
use berth_model::problem::Problem;
use futures::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use http::{HeaderValue, Request, header};
use kube::{
    Client,
    client::Body,
    runtime::watcher::{self, Event},
};
use tokio::time::{sleep, timeout};

use crate::{
    Api,
    api::selectors,
    errors::{explain, explain_status, silence},
    packed::Packed,
};

pub(crate) const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A watch is opened anew this often. Only then is a dead connection given up, or a revoked right noticed.
const WATCH_SECONDS: u32 = 60;
/// For a page of a listing, on which kube sets no limit. The API server gives up after a minute.
const PAGE_PATIENCE: Duration = Duration::from_secs(70);

pub(crate) type Watched = Result<Event<Packed>, Problem>;

pub(crate) fn watch_config() -> watcher::Config {
    watcher::Config::default().timeout(WATCH_SECONDS)
}

/// After any failure the kind is listed anew. A resumed watch would be cheaper, but it is silent while nothing changes,
/// and only a finished listing proves that the snapshot is current again.
pub(crate) fn watch_forever(api: Api, resource: &Resource, only: Option<Only>) -> impl Stream<Item = Watched> + use<> {
    let (label_selector, field_selector) = selectors(only);
    let config = watcher::Config { label_selector, field_selector, ..watch_config() };
    let lister = Api { client: hanging_up(api.client.clone()), ..api.clone() };
    let open = move |resource: &Resource| watcher::watcher(lister.everywhere(resource), config.clone()).boxed();
    let watch = Watch {
        events: open(resource),
        wanted: resource.clone(),
        resource: resource.clone(),
        pause: FIRST_PAUSE,
        has_failed: false,
        is_listing: false,
        is_absent: false,
    };
    stream::unfold((api, open, watch), move |(api, open, mut watch)| async move {
        if watch.has_failed {
            watch.rest().await;
            // Only discovery is asked about a kind that the cluster lacks.
            while watch.is_absent && watch.resource.is_optional() && api.served(&watch.wanted).await.is_err() {
                watch.rest().await;
            }
            watch.events = open(&watch.resource);
        }
        let patience = if watch.is_listing { PAGE_PATIENCE } else { Duration::MAX };
        let mut event = match timeout(patience, watch.events.next()).await {
            Ok(event) => event?.map_err(|error| explain_watch(&error, &watch.resource)),
            Err(_) => Err(Problem::Unreachable(silence(patience))),
        };
        match &event {
            Ok(Event::Apply(_) | Event::Delete(_)) => watch.pause = FIRST_PAUSE,
            // The API server denies a kind whether or not it has it.
            Err(Problem::Forbidden(_) | Problem::NotInstalled(_)) if watch.resource.is_optional() => {
                match api.served(&watch.wanted).await {
                    Ok(served) if served != watch.resource => {
                        (watch.events, watch.resource) = (open(&served), served);
                        event = Ok(Event::Init);
                    }
                    Err(missing @ Problem::NotInstalled(_)) => event = Err(missing),
                    _ => {}
                }
            }
            // While the API server is away, a kind that it lacked has not become one that cannot be listed.
            Err(_) if watch.is_absent && api.served(&watch.wanted).await.is_err() => {
                event = Err(Problem::NotInstalled(watch.wanted.kind.to_string()));
            }
            _ => {}
        }
        if !matches!(event, Ok(Event::Init)) {
            watch.is_absent = matches!(event, Err(Problem::NotInstalled(_)));
        }
        (watch.has_failed, watch.is_listing) = (event.is_err(), matches!(event, Ok(Event::Init | Event::InitApply(_))));
        Some((event, (api, open, watch)))
    })
}

/// It closes the connection after each page of a listing. One that went on to serve a watch would keep a buffer as
/// large as the page for good.
fn hanging_up(client: Client) -> Client {
    let namespace = client.default_namespace().to_owned();
    let send = move |mut request: Request<Body>| {
        if !request.uri().query().is_some_and(|query| query.contains("watch=true")) {
            request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        let client = client.clone();
        async move { client.send(request).await }
    };
    Client::new(tower::service_fn(send), namespace)
}

struct Watch {
    events: BoxStream<'static, watcher::Result<Event<Packed>>>,
    wanted: Resource,
    /// In the version that the cluster serves.
    resource: Resource,
    pause: Duration,
    has_failed: bool,
    is_listing: bool,
    /// Whether the cluster lacked the kind when it last said.
    is_absent: bool,
}

impl Watch {
    async fn rest(&mut self) {
        sleep(self.pause).await;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
    }
}

fn explain_watch(error: &watcher::Error, resource: &Resource) -> Problem {
    use watcher::Error::{InitialListFailed, NoResourceVersion, WatchError, WatchFailed, WatchStartFailed};
    match error {
        InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => explain(error, &resource.kind, ""),
        WatchError(status) => explain_status(status, &resource.kind, ""),
        NoResourceVersion => Problem::Unreachable(error.to_string()),
    }
}
