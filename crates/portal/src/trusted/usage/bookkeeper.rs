//! The leader follows every workload: it keeps the ledger, judges its own estimates, and tells people what happens.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use berth_k8s::Kind;
use berth_model::{
    notification::Notification,
    problem::Problem,
    usage::{Accuracy, Grain, Span},
    workload::{NamespacedName, WorkloadName},
};
use berth_placement::{runs, snapshot::Snapshot};
use berth_workloads::{
    running,
    tracking::{Ledger, Lives, Occurrence, Survey, Wait},
    why,
};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use reqwest::Url;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};

use super::slack;
use crate::{compute, trusted::Site};

/// About fifty times what it takes to read one. It is not timed, so a busy machine does not make it notice changes late.
const REST_PER_POD: Duration = Duration::from_micros(50);
const SHORTEST_REST: Duration = Duration::from_millis(100);
const LONGEST_REST: Duration = Duration::from_secs(1);
/// After so long without a look, as when the machine slept, what happened meanwhile is not known.
const BLIND_AFTER: SignedDuration = SignedDuration::from_secs(30);
/// The ledger is written less often the more rows that takes.
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
const PAUSE_PER_ROW: Duration = Duration::from_millis(20);
/// A new leader still tells of what has happened within this, if no other has.
const NEWS_FOR: SignedDuration = SignedDuration::from_mins(10);
/// Most pods have a node sooner, and need no estimate.
const WAIT_FROM: Duration = Duration::from_secs(2);
const MOST_WAITS: usize = 2_000;
const MOST_UNRECORDED: usize = 50_000;
const MOST_UNSENT: usize = 1_000;
const PRUNE_EVERY: Duration = Duration::from_hours(1);

struct Bookkeeper<'a> {
    site: &'a Site,
    outbox: mpsc::Sender<Notification>,
    lives: Lives,
    /// Each stays until the database has it.
    unrecorded: VecDeque<Occurrence>,
    /// `None` while the ledger has to be taken up anew.
    stint: Option<Stint>,
    /// Those that have no estimate yet, each with when it is due.
    waits: VecDeque<(Instant, Wait)>,
    /// The serial of the last preemption that was seen.
    preemptions: u64,
}

/// A time of watching without a gap.
struct Stint {
    ledger: Ledger,
    /// How far the database has the ledger.
    written: Timestamp,
    seen: Option<Arc<Snapshot>>,
    seen_at: Timestamp,
    next_write: Instant,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Store(#[from] berth_store::Error),
    #[error(transparent)]
    Other(#[from] Problem),
}

impl Site {
    /// It never returns.
    pub(crate) async fn keep_books(&self, webhook: Option<&Url>) {
        let (outbox, unsent) = mpsc::channel(MOST_UNSENT);
        let lives = Lives::new(Timestamp::now() - NEWS_FOR);
        let mut bookkeeper = Bookkeeper {
            site: self,
            outbox,
            lives,
            unrecorded: VecDeque::new(),
            stint: None,
            waits: VecDeque::new(),
            preemptions: 0,
        };
        let follow = async {
            let mut last_failure = None;
            loop {
                let rest = bookkeeper.look().await.map_err(|error| error.to_string());
                if let Err(failure) = &rest
                    && last_failure.as_ref() != Some(failure)
                {
                    tracing::warn!("cannot keep the ledger: {failure}");
                }
                sleep(*rest.as_ref().unwrap_or(&SHORTEST_PAUSE)).await;
                last_failure = rest.err();
            }
        };
        tokio::join!(follow, slack::deliver(webhook, unsent), self.prune_books());
    }

    async fn prune_books(&self) {
        loop {
            let now = Timestamp::now();
            let before = Accuracy::horizon(now);
            let pruned = async {
                self.store.roll_up(now).await?;
                self.store.prune_experience(before).await?;
                self.store.prune_notifications(before).await
            };
            pruned.await.unwrap_or_else(|error| tracing::error!("cannot roll up the ledger: {error}"));
            sleep(PRUNE_EVERY).await;
        }
    }
}

impl Bookkeeper<'_> {
    /// Tells how long to rest before the next.
    async fn look(&mut self) -> Result<Duration, Error> {
        // Whatever is not written by now becomes part of the gap.
        let Some(snapshot) = self.site.feed.latest().ok().filter(|snapshot| snapshot.is_current(Kind::Pod)) else {
            self.stint = None;
            return Ok(SHORTEST_REST);
        };
        let now = Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default();
        let mut stint = match self.stint.take().filter(|stint| now.duration_since(stint.seen_at).abs() < BLIND_AFTER) {
            Some(stint) => stint,
            None => Stint::resume(self.site.store.ledger_clock().await?, now),
        };
        // Nodes, prices and the time matter too, so before each write all is surveyed.
        let is_due = Instant::now() >= stint.next_write;
        let has_changed =
            |namespace: &&str| stint.seen.as_ref().is_none_or(|seen| !snapshot.is_same_in(namespace, seen));
        let known = self.lives.namespaces().chain(stint.seen.iter().flat_map(|seen| seen.busy_namespaces()));
        let is_news = is_due || stint.seen.as_ref().is_none_or(|seen| !Arc::ptr_eq(seen, &snapshot));
        let all = snapshot.busy_namespaces().chain(known).take_while(|_| is_news);
        let changed = all.filter(|namespace| is_due || has_changed(namespace));
        let surveys = self.survey(changed.unique().map(str::to_owned).collect(), &snapshot).await?;

        let mut news = self.preemptions(&snapshot, now);
        for survey in &surveys {
            let failure = |run: &WorkloadName| match self.site.listed(&survey.namespace, run, &snapshot) {
                None if run.kind == "Job" => running::failure_of_made_job(&survey.namespace, &run.name, &snapshot),
                listed => listed?.failure,
            };
            news.extend(self.lives.note(survey, failure, now));
            stint.ledger.note(survey, now);
        }
        (stint.seen, stint.seen_at) = (Some(snapshot.clone()), now);
        self.stint = Some(stint);
        self.unrecorded.extend(news.into_iter().take(MOST_UNRECORDED.saturating_sub(self.unrecorded.len())));
        while let Some(occurrence) = self.unrecorded.front().cloned() {
            self.record(occurrence).await?;
            self.unrecorded.pop_front();
        }
        let mut pods: usize = surveys.iter().map(|survey| snapshot.pods.count_in(&survey.namespace)).sum();
        // One at each look, since each takes a forecast.
        if let Some((_, wait)) = self.waits.pop_front_if(|(due, _)| *due <= Instant::now()) {
            pods += snapshot.pods.count();
            self.estimate(wait, snapshot).await?;
        }
        if is_due {
            self.write(now).await?;
        }
        Ok(REST_PER_POD.saturating_mul(pods.try_into().unwrap_or(u32::MAX)).clamp(SHORTEST_REST, LONGEST_REST))
    }

    /// Without their owners, hours would go to the wrong account, so that failure ends the stint.
    async fn survey(&self, namespaces: Vec<String>, snapshot: &Arc<Snapshot>) -> Result<Vec<Survey>, Error> {
        if namespaces.is_empty() {
            return Ok(Vec::new());
        }
        let seen = snapshot.clone();
        let mut surveys =
            compute(move || Ok(Survey::of(namespaces.iter().map(String::as_str), &seen, |_| true))).await?;
        self.site.name_owners(&mut surveys, snapshot).await?;
        Ok(surveys)
    }

    fn preemptions(&mut self, snapshot: &Snapshot, now: Timestamp) -> Vec<Occurrence> {
        let seen =
            std::mem::replace(&mut self.preemptions, snapshot.preemptions().next().map_or(0, |last| last.serial));
        let news = snapshot.preemptions().take_while(|one| one.serial > seen).filter_map(|one| {
            let (kind, name) = runs::run_of(&one.namespace, &one.name, &one.pod, snapshot);
            self.lives.note_preemption(&NamespacedName::new(&one.namespace, kind, name), one.pod.started(), now)
        });
        news.collect()
    }

    async fn record(&mut self, occurrence: Occurrence) -> Result<(), berth_store::Error> {
        let store = &self.site.store;
        match occurrence {
            Occurrence::Tell { key, namespace_uid, notification, unless_since } => {
                if let Some(since) = unless_since
                    && store.has_told(&namespace_uid, &notification, since).await?
                {
                    return Ok(());
                }
                let is_first = store.claim_notification(&key, &namespace_uid, &notification).await?;
                if is_first
                    && let Err(mpsc::error::TrySendError::Full(_)) = self
                        .outbox
                        .try_send(Notification { cluster: self.site.label().map(str::to_owned), ..notification })
                {
                    tracing::warn!("a notification is not sent, since {MOST_UNSENT} are waiting already");
                }
            }
            Occurrence::Waits(wait) if self.waits.len() < MOST_WAITS => {
                self.waits.push_back((Instant::now() + WAIT_FROM, wait))
            }
            Occurrence::Waits(_) => {}
            Occurrence::Started { key, at } => {
                self.waits.retain(|(_, wait)| wait.key != key);
                store.keep_start(&key, at).await?;
            }
            Occurrence::Ran(run) => store.keep_run(&run).await?,
        }
        Ok(())
    }

    async fn estimate(&self, wait: Wait, snapshot: Arc<Snapshot>) -> Result<(), Error> {
        if let (Some(estimate), key) = compute(move || Ok((why::estimate(&wait, &snapshot), wait.key))).await? {
            self.site.store.keep_estimate(&key, &estimate).await?;
        }
        Ok(())
    }

    /// After a failure the hours stay for the next write. If this one did arrive, that one is turned away.
    async fn write(&mut self, now: Timestamp) -> Result<(), Error> {
        let Some(stint) = &mut self.stint else { return Ok(()) };
        let (until, postings) = stint.ledger.close(now);
        if !self.site.store.post(Span { from: stint.written, to: until }, stint.ledger.gap(), &postings).await? {
            self.stint = None;
            return Ok(());
        }
        postings
            .iter()
            .filter(|one| one.grain == Grain::Month)
            .for_each(|one| self.site.shared.metrics.count_hours(one.tally));
        stint.ledger.written();
        let pause = PAUSE_PER_ROW.saturating_mul(postings.len().try_into().unwrap_or(u32::MAX));
        (stint.written, stint.next_write) = (until, Instant::now() + pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        Ok(())
    }
}

impl Stint {
    fn resume(written: Timestamp, now: Timestamp) -> Self {
        if written.duration_since(now) > BLIND_AFTER {
            tracing::error!(
                "the ledger is written up to {written:.0}, and counts no hours until then: check the clocks"
            );
        }
        Self { ledger: Ledger::resume(written, now), written, seen: None, seen_at: now, next_write: Instant::now() }
    }
}
