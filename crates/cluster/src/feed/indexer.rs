//! Turns watch events into snapshots, and decides when the first is whole enough.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use berth_k8s::{ClusterFacts, Kind, Need, Object};
use berth_model::problem::Problem;
use berth_placement::snapshot::Index;
use futures::{Stream, StreamExt};
use k8s_openapi::jiff::Timestamp;
use kube::{ResourceExt, runtime::watcher::Event};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use super::{Published, Update};
use crate::{Stated, errors::silence, watch::Watched};

const PUBLISH_INTERVAL: Duration = Duration::from_millis(100);
/// How long the first snapshot waits for nothing but optional custom kinds. A conversion webhook can hang a listing.
const STRAGGLER_PATIENCE: Duration = Duration::from_secs(10);

/// The one task that writes to the index.
pub(super) struct Indexer {
    index: Index,
    stated: ClusterFacts,
    /// The kinds that the first snapshot waits for, each with why it is not there.
    awaited: BTreeMap<Kind, Problem>,
    /// The kinds that have been listed whole since the cluster got them.
    listed: BTreeSet<Kind>,
    /// When the API server is away every watch fails alike, again and again, and that is said once.
    last_logged: Option<Problem>,
}

impl Indexer {
    pub fn new(stated: &Stated) -> Self {
        let mut index = Index::default();
        stated.objects().for_each(|object| index.apply(object));
        Self {
            index,
            stated: stated.facts.clone(),
            awaited: Kind::served().chain([Kind::ClusterFacts]).map(|kind| (kind, Problem::Loading)).collect(),
            listed: BTreeSet::new(),
            last_logged: None,
        }
    }

    pub async fn run(mut self, mut updates: impl Stream<Item = Update> + Unpin, sender: watch::Sender<Published>) {
        let (mut next_publication, mut has_news) = (Instant::now(), false);
        let mut deadline = None;
        loop {
            deadline =
                self.awaits_only_stragglers().then(|| deadline.unwrap_or_else(|| Instant::now() + STRAGGLER_PATIENCE));
            tokio::select! {
                biased;
                () = sender.closed() => return,
                () = sleep_until(deadline.unwrap_or(next_publication)), if deadline.is_some() => {
                    self.give_up_stragglers();
                    has_news = true;
                }
                () = sleep_until(next_publication), if has_news => {
                    drop(sender.send_replace(self.published()));
                    (next_publication, has_news) = (Instant::now() + PUBLISH_INTERVAL, false);
                }
                Some(update) = updates.next() => {
                    match update {
                        Update::Watched(kind, event) => self.apply(kind, event),
                        Update::Probed(facts) => {
                            self.awaited.remove(&Kind::ClusterFacts);
                            self.learn(&facts);
                        }
                        Update::Recalled(nodes) => nodes.iter().for_each(|node| self.index.recall(node)),
                        Update::Learnt(experience) => self.index.learn(experience),
                        Update::Pinged(reply) => {
                            reply.iter().for_each(|facts| self.learn(facts));
                            self.index.report_silence(reply.err().map(|why| why.to_string()));
                        }
                    }
                    has_news = true;
                    // A page of a listing arrives all at once, and would keep this thread from other tasks.
                    tokio::task::consume_budget().await;
                }
            }
        }
    }

    fn apply(&mut self, kind: Kind, event: Watched) {
        match event {
            Ok(Event::Init) => self.index.start_listing(kind),
            Ok(Event::InitApply(object) | Event::Apply(object)) => match kind.read(object.unpack()) {
                Ok(object) => self.index.apply(object),
                Err(fault) => {
                    tracing::warn!("cannot read {fault}");
                    self.index.flag(fault);
                }
            },
            Ok(Event::Delete(object)) => {
                self.index.remove(kind, &object.namespace().unwrap_or_default(), &object.name_any())
            }
            Ok(Event::InitDone) => {
                self.last_logged = None;
                self.listed.insert(kind);
                self.index.finish_listing(kind);
                self.awaited.remove(&kind);
            }
            // A kind that the cluster does not know has no objects. The watch finds it once it is installed.
            // The one forecast that reads RayClusters says so itself when it cannot.
            Err(problem)
                if matches!(
                    (&problem, kind),
                    (Problem::NotInstalled(_), _) | (Problem::Forbidden(_), Kind::RayCluster)
                ) && kind.resource().is_optional() =>
            {
                self.index.start_listing(kind);
                self.index.finish_listing(kind);
                self.listed.remove(&kind);
                self.awaited.remove(&kind);
            }
            Err(problem) => self.fail(kind, problem),
        }
    }

    fn fail(&mut self, kind: Kind, problem: Problem) {
        if self.last_logged.replace(problem.clone()).is_none_or(|last| last != problem) {
            tracing::warn!("cannot watch {}: {problem}", kind.resource().plural);
        }
        if self.listed.contains(&kind) {
            return self.index.report_outage(kind, problem.to_string());
        }
        self.index.report_ignorance(kind, problem.to_string());
        if kind.need() > Need::Always || (kind.need() == Need::Always && matches!(problem, Problem::Forbidden(_))) {
            self.awaited.remove(&kind);
        }
        self.awaited.entry(kind).and_modify(|cause| *cause = problem);
    }

    fn awaits_only_stragglers(&self) -> bool {
        !self.awaited.is_empty()
            && self
                .awaited
                .keys()
                .all(|kind| kind.need() > Need::Always && kind.resource().is_custom() && *kind != Kind::ClusterFacts)
    }

    /// Their listings go on.
    fn give_up_stragglers(&mut self) {
        for kind in std::mem::take(&mut self.awaited).into_keys() {
            self.index.report_ignorance(kind, format!("The listing got {}.", silence(STRAGGLER_PATIENCE)));
        }
    }

    fn learn(&mut self, facts: &ClusterFacts) {
        self.index.apply(Object::ClusterFacts(self.stated.or(facts).into()));
    }

    fn published(&self) -> Published {
        match self.awaited.values().min_by_key(|cause| **cause == Problem::Loading) {
            Some(cause) => Err(cause.clone()),
            None => Ok(Arc::new(self.index.snapshot().at(Timestamp::now()))),
        }
    }
}
