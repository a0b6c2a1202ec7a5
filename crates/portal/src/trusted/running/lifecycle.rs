//! Leading the replicas, and stopping with nothing half done.

use std::time::Duration;

use berth_cluster::Candidate;
use berth_model::problem::Problem;
use reqwest::Url;
use tokio::{
    sync::watch,
    task::JoinHandle,
    time::{Instant, sleep_until},
};
use tracing::Instrument;

use crate::{ClusterHandle, Portal, internal};

/// From the start of a stop. The process ends a little later, so a write that is given up can still say so.
const LAST_ANSWER: Duration = Duration::from_secs(24);

/// What only one replica may do: run the controllers, keep the ledger, and prune the history.
#[derive(Clone, Default)]
pub struct Duties {
    /// Whether there may be other replicas, so that a Lease must pick one.
    pub by_election: bool,
    /// How long the history keeps an entry. `None` is for ever.
    pub retention: Option<Duration>,
    /// Where notifications are sent. It is a secret.
    pub notify: Option<Url>,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    /// When the stop began.
    stop: watch::Sender<Option<Instant>>,
    /// Has a receiver for each task that a stop waits for.
    unfinished: watch::Sender<()>,
    /// Has a receiver while the duties run.
    leading: watch::Sender<()>,
}

impl Portal {
    /// They run until [`begin_stop`](Self::begin_stop).
    pub fn take_up(&self, duties: Duties) {
        let portal = self.clone();
        self.spawn(async move {
            let mut candidate = duties.by_election.then(|| Candidate::new(&portal.api));
            let leading = async {
                match &mut candidate {
                    Some(candidate) => candidate.lead(|| portal.lead(&duties)).await,
                    None => portal.lead(&duties).await,
                }
            };
            tokio::select! {
                () = leading => {}
                () = portal.keep_informed() => {}
                () = portal.keep_sizes() => {}
                _ = portal.stopping() => {}
            }
            if let Some(candidate) = candidate {
                candidate.resign().await;
            }
        });
    }

    /// Whether this replica runs the controllers now.
    pub fn is_leading(&self) -> bool {
        !self.lifecycle.leading.is_closed()
    }

    /// Succeeds from when the snapshot is loaded until the stop begins.
    pub fn readiness(&self) -> Result<(), Problem> {
        if self.lifecycle.stop.borrow().is_some() {
            return Err(Problem::Internal("Berth is stopping.".to_owned()));
        }
        self.feed.latest().map(drop)
    }

    /// Succeeds while a write could be recorded, and so made.
    pub async fn readiness_to_write(&self) -> Result<(), Problem> {
        const WHAT: &str = "Berth writes nothing, because the database cannot keep the history";
        self.store.check_writable().await.map_err(|error| match error {
            berth_store::Error::StillFailing => Problem::Internal(format!("{WHAT}.")),
            fresh => internal(WHAT, fresh),
        })
    }

    /// Ends the duties and releases the Lease. Requests are still answered.
    pub fn begin_stop(&self) {
        self.lifecycle.stop.send_modify(|stop| _ = stop.get_or_insert_with(Instant::now));
    }

    /// Resolves once the duties have ended, and every write has been made and recorded.
    pub async fn settled(&self) {
        self.lifecycle.unfinished.closed().await;
    }

    /// Gives a write up just before the process ends, so that its caller and its entry are told.
    pub(crate) async fn before_exit<T>(
        &self,
        subject: String,
        write: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, Problem> {
        if self.lifecycle.stop.borrow().is_some_and(|since| since.elapsed() >= LAST_ANSWER) {
            return Err(Problem::Internal(format!("{subject} was not written, because Berth is stopping.")));
        }
        tokio::select! {
            result = write => result,
            () = async { sleep_until(self.stopping().await + LAST_ANSWER).await } => {
                Err(Problem::Unconfirmed { subject, cause: "Berth had to stop before the answer came".to_owned() })
            }
        }
    }

    /// Resolves once a stop has begun, with when it did.
    pub async fn stopping(&self) -> Instant {
        let since = self.lifecycle.stop.subscribe().wait_for(Option::is_some).await.map(|since| *since);
        since.ok().flatten().unwrap_or_else(Instant::now)
    }

    /// A task that a stop waits for.
    pub(crate) fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        let unfinished = self.lifecycle.unfinished.subscribe();
        let task = async move {
            let _unfinished = unfinished;
            work.await
        };
        tokio::spawn(task.in_current_span())
    }

    async fn lead(&self, Duties { retention, notify, .. }: &Duties) {
        let _leading = self.lifecycle.leading.subscribe();
        let pruning = async {
            if let Some(retention) = retention {
                self.prune_history(*retention).await;
            }
        };
        tokio::join!(self.run_controllers(), Box::pin(self.keep_books(notify.as_ref())), pruning);
    }
}

impl ClusterHandle {
    /// Runs `write` to its end, even if the caller hangs up or a stop begins.
    pub(crate) async fn see_through<T: Send + 'static>(
        &self,
        write: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.portal().spawn(write).await.map_err(|error| {
            let cause = internal("Berth broke off while it wrote", error).to_string();
            Problem::Unconfirmed { subject: "What you sent".to_owned(), cause }
        })?
    }
}
