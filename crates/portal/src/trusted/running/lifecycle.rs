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
use tracing::{Instrument, Span};

use crate::{ClusterHandle, Portal, internal, trusted::Site};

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
}

impl Portal {
    /// They run until [`begin_stop`](Self::begin_stop). Each cluster has a Lease of its own, so a lost one stops no other's.
    pub fn take_up(&self, duties: &Duties) {
        for site in self.sites.iter() {
            let (site, duties) = (site.clone(), duties.clone());
            let span = site.label().map_or_else(Span::none, |cluster| tracing::error_span!("duties", cluster));
            self.lifecycle().spawn(async move { site.serve(&duties).await }.instrument(span));
        }
    }

    /// Succeeds from when any cluster's snapshot is loaded until the stop begins.
    pub fn readiness(&self) -> Result<(), Problem> {
        if self.lifecycle().stop.borrow().is_some() {
            return Err(Problem::Internal("Berth is stopping.".to_owned()));
        }
        if self.sites.iter().any(|site| site.feed.last_known().is_some()) {
            Ok(())
        } else {
            self.first.feed.latest().map(drop)
        }
    }

    /// Succeeds while a write could be recorded, and so made.
    pub async fn readiness_to_write(&self) -> Result<(), Problem> {
        const WHAT: &str = "Berth writes nothing, because the database cannot keep the history";
        self.first.store.check_writable().await.map_err(|error| match error {
            berth_store::Error::StillFailing => Problem::Internal(format!("{WHAT}.")),
            fresh => internal(WHAT, fresh),
        })
    }

    /// Ends the duties and releases the Leases. Requests are still answered.
    pub fn begin_stop(&self) {
        self.lifecycle().stop.send_modify(|stop| _ = stop.get_or_insert_with(Instant::now));
    }

    /// Resolves once a stop has begun.
    pub async fn stopping(&self) {
        self.lifecycle().stopping().await;
    }

    /// Resolves once the duties have ended, and every write has been made and recorded.
    pub async fn settled(&self) {
        self.lifecycle().unfinished.closed().await;
    }

    fn lifecycle(&self) -> &Lifecycle {
        &self.first.shared.lifecycle
    }
}

impl Site {
    /// Whether this replica runs the cluster's controllers now.
    pub(super) fn is_leading(&self) -> bool {
        !self.leading.is_closed()
    }

    async fn serve(&self, duties: &Duties) {
        let mut candidate = duties.by_election.then(|| Candidate::new(&self.api));
        let leading = async {
            match &mut candidate {
                Some(candidate) => candidate.lead(|| self.lead(duties)).await,
                None => self.lead(duties).await,
            }
        };
        tokio::select! {
            () = leading => {}
            () = self.keep_informed() => {}
            () = self.keep_sizes() => {}
            _ = self.shared.lifecycle.stopping() => {}
        }
        if let Some(candidate) = candidate {
            candidate.resign().await;
        }
    }

    async fn lead(&self, Duties { retention, notify, .. }: &Duties) {
        let _leading = self.leading.subscribe();
        let pruning = async {
            if let Some(retention) = retention {
                self.prune_history(*retention).await;
            }
        };
        tokio::join!(self.run_controllers(), Box::pin(self.keep_books(notify.as_ref())), pruning);
    }
}

impl Lifecycle {
    /// Gives a write up just before the process ends, so that its caller and its entry are told.
    pub async fn before_exit<T>(
        &self,
        subject: String,
        write: impl Future<Output = Result<T, Problem>>,
    ) -> Result<T, Problem> {
        if self.stop.borrow().is_some_and(|since| since.elapsed() >= LAST_ANSWER) {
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
        let since = self.stop.subscribe().wait_for(Option::is_some).await.map(|since| *since);
        since.ok().flatten().unwrap_or_else(Instant::now)
    }

    /// A task that a stop waits for.
    pub fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        let unfinished = self.unfinished.subscribe();
        let task = async move {
            let _unfinished = unfinished;
            work.await
        };
        tokio::spawn(task.in_current_span())
    }
}

impl ClusterHandle {
    /// Runs `write` to its end, even if the caller hangs up or a stop begins.
    pub(crate) async fn see_through<T: Send + 'static>(
        &self,
        write: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.site().shared.lifecycle.spawn(write).await.map_err(|error| {
            let cause = internal("Berth broke off while it wrote", error).to_string();
            Problem::Unconfirmed { subject: "What you sent".to_owned(), cause }
        })?
    }
}
