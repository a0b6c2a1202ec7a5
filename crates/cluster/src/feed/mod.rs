//! Watches that keep a snapshot current.

mod indexer;
mod staleness;

use std::{sync::Arc, time::Duration};

use berth_model::problem::Problem;
use berth_placement::{
    api::{ClusterFacts, Kind, Resource},
    snapshot::Snapshot,
};
use futures::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use kube::{
    api::DynamicObject,
    runtime::watcher::{self, Event},
};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use self::indexer::Indexer;
pub use self::staleness::noting_staleness;
use crate::{
    Api, Stated,
    api::selectors,
    errors::{explain, explain_status, silence},
};

/// How long a request waits for the first snapshot before it is told to try again.
const LOAD_PATIENCE: Duration = Duration::from_secs(5);
/// How long a write waits to be seen by the watches.
const ECHO_PATIENCE: Duration = Duration::from_secs(2);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const HEARTBEAT: Duration = Duration::from_secs(5);
/// A watch is opened anew this often. Only then is a dead connection given up, or a revoked right noticed.
const WATCH_SECONDS: u32 = 60;
/// For a page of a listing, on which kube sets no limit. The API server gives up after a minute.
const PAGE_PATIENCE: Duration = Duration::from_secs(70);
const LONGEST_PROBE_PAUSE: Duration = Duration::from_secs(600);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

/// A snapshot, or why there is none yet.
type Published = Result<Arc<Snapshot>, Problem>;

#[expect(clippy::large_enum_variant, reason = "nearly every update is an event")]
enum Update {
    Watched(Kind, Result<Event<DynamicObject>, Problem>),
    Probed(Option<ClusterFacts>),
    Pinged(Result<(), Problem>),
}

/// The latest snapshot of one cluster. Its watches end when the last copy is dropped.
#[derive(Clone)]
pub struct Feed(watch::Receiver<Published>);

impl Feed {
    pub fn start(api: &Api, stated: &Stated) -> Self {
        let watches = Kind::served().map(|kind| watch_forever(api.clone(), kind).boxed());
        let watches = watches
            .chain([probe(api.clone(), stated.extended_resource_toleration).boxed(), heartbeat(api.clone()).boxed()]);
        let (sender, receiver) = watch::channel(Err(Problem::Loading));
        tokio::spawn(Indexer::new(stated).run(stream::select_all(watches), sender));
        Self(receiver)
    }

    /// Every snapshot is handed out here, so [`noting_staleness`] misses none.
    pub fn latest(&self) -> Published {
        let published = self.0.borrow().clone();
        published.inspect(|snapshot| staleness::note(snapshot))
    }

    /// As [`latest`](Self::latest), but just after a start it waits a little for the first.
    pub async fn snapshot(&self) -> Published {
        self.wait(LOAD_PATIENCE, |published| !matches!(published, Err(Problem::Loading))).await;
        self.latest()
    }

    /// Waits for the first snapshot or the first failure, however long that takes.
    pub async fn loaded(&self) -> Published {
        self.wait(Duration::MAX, |published| !matches!(published, Err(Problem::Loading))).await;
        self.latest()
    }

    /// Waits briefly until a write shows in the snapshot, so that the writer's next request sees it.
    pub async fn catch_up(&self, shows: impl Fn(&Snapshot) -> bool) {
        self.wait(ECHO_PATIENCE, |published| published.as_deref().is_ok_and(&shows)).await;
    }

    async fn wait(&self, patience: Duration, until: impl FnMut(&Published) -> bool) {
        let _ = timeout(patience, self.0.clone().wait_for(until)).await;
    }
}

pub(crate) fn watch_config() -> watcher::Config {
    watcher::Config::default().timeout(WATCH_SECONDS)
}

/// After any failure the kind is listed anew. A resumed watch would be cheaper, but it is silent while nothing changes,
/// and only a finished listing proves that the snapshot is current again.
fn watch_forever(api: Api, kind: Kind) -> impl Stream<Item = Update> {
    let (label_selector, field_selector) = selectors(kind.only());
    let config = watcher::Config { label_selector, field_selector, ..watch_config() };
    let open = move |api: &Api, resource| watcher::watcher(api.everywhere(resource), config.clone()).boxed();
    let watch = Watch {
        events: open(&api, kind.resource()),
        resource: kind.resource(),
        pause: FIRST_PAUSE,
        has_failed: false,
        is_listing: false,
        is_absent: false,
    };
    stream::unfold((api, open, watch), move |(api, open, mut watch)| async move {
        if watch.has_failed {
            sleep(watch.pause).await;
            (watch.events, watch.pause) = (open(&api, watch.resource), LONGEST_PAUSE.min(watch.pause * 2));
        }
        let patience = if watch.is_listing { PAGE_PATIENCE } else { Duration::MAX };
        let mut event = match timeout(patience, watch.events.next()).await {
            Ok(event) => event?.map_err(|error| explain_watch(&error, kind)),
            Err(_) => Err(Problem::Unreachable(silence(patience))),
        };
        match &event {
            Ok(Event::Apply(_) | Event::Delete(_)) => watch.pause = FIRST_PAUSE,
            // The API server denies a kind whether or not it has it.
            Err(Problem::Forbidden(_) | Problem::NotInstalled(_)) if watch.resource.is_custom() => {
                match api.served(kind.resource()).await {
                    Ok(served) if served != watch.resource => {
                        (watch.events, watch.resource) = (open(&api, served), served);
                        event = Ok(Event::Init);
                    }
                    Err(missing @ Problem::NotInstalled(_)) => event = Err(missing),
                    _ => {}
                }
            }
            // While the API server is away, a kind that it lacked has not become one that cannot be listed.
            Err(_) if watch.is_absent && api.served(kind.resource()).await.is_err() => {
                event = Err(Problem::NotInstalled(kind.resource().kind.to_owned()));
            }
            _ => {}
        }
        if !matches!(event, Ok(Event::Init)) {
            watch.is_absent = matches!(event, Err(Problem::NotInstalled(_)));
        }
        (watch.has_failed, watch.is_listing) = (event.is_err(), matches!(event, Ok(Event::Init | Event::InitApply(_))));
        Some((Update::Watched(kind, event), (api, open, watch)))
    })
}

struct Watch {
    events: BoxStream<'static, watcher::Result<Event<DynamicObject>>>,
    /// In the version that the cluster serves.
    resource: Resource,
    pause: Duration,
    has_failed: bool,
    is_listing: bool,
    /// Whether the cluster lacked the kind when it last said.
    is_absent: bool,
}

/// Asks until there is an answer, which then holds: the plugins change only when the API server is set up anew.
fn probe(api: Api, stated: Option<bool>) -> impl Stream<Item = Update> {
    stream::unfold((api, Some(Duration::ZERO)), move |(api, pause)| async move {
        sleep(pause?).await;
        let facts = api.facts(stated).await;
        let next = pause.filter(|_| facts.is_none()).map(|pause| (pause * 2).clamp(FIRST_PAUSE, LONGEST_PROBE_PAUSE));
        Some((Update::Probed(facts), (api, next)))
    })
}

/// A connection that has gone dead looks just like a watch on which nothing happens.
fn heartbeat(api: Api) -> impl Stream<Item = Update> {
    stream::unfold(api, |api| async move {
        sleep(HEARTBEAT).await;
        Some((Update::Pinged(api.ping().await), api))
    })
}

fn explain_watch(error: &watcher::Error, kind: Kind) -> Problem {
    use watcher::Error::{InitialListFailed, NoResourceVersion, WatchError, WatchFailed, WatchStartFailed};
    match error {
        InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => {
            explain(error, kind.resource().kind, "")
        }
        WatchError(status) => explain_status(status, kind.resource().kind, ""),
        NoResourceVersion => Problem::Unreachable(error.to_string()),
    }
}
