//! Watches that keep a snapshot, and the lists of workloads, current.

mod indexer;
mod mirror;
mod pulse;
mod staleness;
mod workloads;

use std::{sync::Arc, time::Duration};

use berth_k8s::{ClusterFacts, Kind, Namespace, Node};
use berth_model::{cluster::Absence, problem::Problem};
use berth_placement::snapshot::{Experience, Snapshot};
use berth_workloads::{
    kinds::{self, KindSpec},
    listed::Listed,
};
use futures::{
    Stream, StreamExt,
    channel::mpsc::{self, UnboundedSender},
    stream,
};
use jiff::Timestamp;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tracing::Instrument;

pub use self::staleness::noting_staleness;
use self::{indexer::Indexer, pulse::Pulse, workloads::Workloads};
use crate::{
    Api, Scope, Stated,
    facts::SYSTEM_NAMESPACE,
    watch::{FIRST_PAUSE, Watched, watch_forever},
};

/// How long a request waits for the first snapshot before it is told to try again.
const LOAD_PATIENCE: Duration = Duration::from_secs(5);
/// How long a write waits to be seen by the watches.
const ECHO_PATIENCE: Duration = Duration::from_secs(2);
/// Work that takes longer than this may be waiting for a cluster that is gone.
const SUSPICION: Duration = Duration::from_millis(500);
const LONGEST_PROBE_PAUSE: Duration = Duration::from_secs(600);

/// A snapshot, or why there is none yet.
type Published = Result<Arc<Snapshot>, Problem>;

enum Update {
    Watched(Kind, Watched),
    Probed(ClusterFacts),
    Pinged(Result<ClusterFacts, Problem>),
    Recalled(Vec<Node>),
    Learnt(Arc<Experience>),
}

/// The latest snapshot of one cluster. Its watches end when the last copy is dropped.
#[derive(Clone)]
pub struct Feed {
    published: watch::Receiver<Published>,
    workloads: Arc<Workloads>,
    told: UnboundedSender<Update>,
    pulse: Pulse,
}

impl Feed {
    pub fn start(api: &Api, stated: &Stated) -> Self {
        let workloads = Workloads::new(api);
        let watches = Kind::served().map(|kind| {
            let mut reflector = workloads.share(kind.resource());
            watch_forever(api.clone(), kind.resource(), kind.only())
                .inspect(move |event| reflector.iter_mut().for_each(|reflector| reflector.apply(event)))
                .map(move |event| Update::Watched(kind, event))
                .boxed()
        });
        let (told, news) = mpsc::unbounded();
        let (probe, pulse) = (probe(api.clone(), stated.facts.clone()), Pulse::new(api));
        let watches = watches.chain([probe.boxed(), pulse.clone().beats().map(Update::Pinged).boxed(), news.boxed()]);
        let (sender, published) = watch::channel(Err(Problem::Loading));
        tokio::spawn(Indexer::new(stated).run(stream::select_all(watches), sender).in_current_span());
        Self { published, workloads: workloads.into(), told, pulse }
    }

    /// Adds the sizes of nodes that are gone to those that are seen.
    pub fn recall(&self, nodes: Vec<Node>) {
        _ = self.told.unbounded_send(Update::Recalled(nodes));
    }

    /// Later snapshots have it in place of what they had.
    pub fn learn(&self, experience: Experience) {
        _ = self.told.unbounded_send(Update::Learnt(experience.into()));
    }

    /// Those that the cluster may have. Until there is a snapshot, they are Berth's own.
    pub fn kinds(&self) -> Vec<KindSpec> {
        let published = self.published.borrow().clone();
        published.map_or_else(|_| kinds::built_in().to_vec(), |snapshot| self.workloads.kinds(&snapshot))
    }

    /// Those of one kind that no other workload made. It fails while their watch does.
    pub async fn workloads(&self, kind: &KindSpec, scope: Scope<&str>) -> Result<Vec<Arc<Listed>>, Problem> {
        self.workloads.of(kind).within(scope).await
    }

    /// One of them, without waiting for their watch.
    pub fn workload(&self, kind: &KindSpec, namespace: &str, name: &str) -> Option<Arc<Listed>> {
        self.workloads.of(kind).get(namespace, name)
    }

    /// The latest snapshot, however old, for a reply that says so itself.
    pub fn last_known(&self) -> Option<Arc<Snapshot>> {
        self.published.borrow().clone().ok()
    }

    /// As [`Api::uid`], once the cluster has been read.
    pub fn uid(&self) -> Option<String> {
        let uid = self.last_known()?.named::<Namespace>(SYSTEM_NAMESPACE)?.metadata.uid.clone();
        Some(uid).filter(|uid| !uid.is_empty())
    }

    pub fn heard_at(&self) -> Option<Timestamp> {
        self.pulse.contact().heard_at.or_else(|| self.last_known()?.now)
    }

    /// `None` while its nodes and pods are followed. It makes no request.
    pub fn absence(&self) -> Option<Absence> {
        let is_followed = |snapshot: &Snapshot| [Kind::Node, Kind::Pod].iter().all(|kind| snapshot.is_current(*kind));
        let published = self.published.borrow().clone();
        let cause = match published {
            _ if self.pulse.contact().is_silent => return Some(self.silence()),
            Ok(snapshot) if is_followed(&snapshot) => return None,
            Err(Problem::Loading) => "Berth is still reading this cluster.",
            _ => "Berth cannot read this cluster.",
        };
        Some(Absence { cause: cause.to_owned(), heard_at: self.heard_at() })
    }

    /// Asks the API server whether it is there.
    pub async fn check(&self) -> Result<(), Absence> {
        if self.pulse.take().await { Ok(()) } else { Err(self.silence()) }
    }

    /// Gives `work` up as soon as the API server is found not to answer, which its own requests take far longer to find.
    pub async fn unless_silent<T>(&self, work: impl Future<Output = T>) -> Result<T, Absence> {
        let silence = async {
            loop {
                sleep(SUSPICION).await;
                self.check().await?;
            }
        };
        tokio::select! {
            biased;
            done = work => Ok(done),
            silence = Box::pin(silence) => silence,
        }
    }

    fn silence(&self) -> Absence {
        Absence { cause: "This cluster does not answer.".to_owned(), heard_at: self.heard_at() }
    }

    /// Every other snapshot is handed out here, so [`noting_staleness`] misses none.
    pub fn latest(&self) -> Published {
        let published = self.published.borrow().clone();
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

    /// The changes within one `pause` come as one.
    pub(crate) fn changes_of_settings(&self, pause: Duration) -> impl Stream<Item = ()> + use<> {
        let settings = |published: &Published| published.as_ref().ok().map(|snapshot| snapshot.settings.clone());
        let seen = settings(&self.published.borrow());
        stream::unfold((self.published.clone(), seen), move |(mut published, seen)| async move {
            sleep(pause).await;
            let seen = settings(&*published.wait_for(|latest| settings(latest) != seen).await.ok()?);
            Some(((), (published, seen)))
        })
    }

    async fn wait(&self, patience: Duration, until: impl FnMut(&Published) -> bool) {
        let _ = timeout(patience, self.published.clone().wait_for(until)).await;
    }
}

/// Asks until there is an answer, which then holds: the plugins change only when the API server is set up anew.
fn probe(api: Api, stated: ClusterFacts) -> impl Stream<Item = Update> {
    stream::unfold((api, stated, Some(Duration::ZERO)), |(api, stated, pause)| async move {
        sleep(pause?).await;
        let facts = api.facts(&stated).await;
        let next = pause
            .filter(|_| facts.extended_resource_toleration.is_none())
            .map(|pause| (pause * 2).clamp(FIRST_PAUSE, LONGEST_PROBE_PAUSE));
        Some((Update::Probed(facts), (api, stated, next)))
    })
}
