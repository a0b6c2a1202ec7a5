//! Leading the replicas, and stopping with nothing half done.

use std::time::Duration;

use berth_cluster::Candidate;
use berth_model::problem::Problem;
use tokio::{sync::watch, task::JoinHandle};
use tracing::Instrument;

use crate::{Portal, internal};

/// What only one replica may do: run the controllers, and prune the history.
#[derive(Clone, Copy, Debug, Default)]
pub struct Duties {
    /// Whether there may be other replicas, so that a Lease must pick one.
    pub by_election: bool,
    /// How long the history keeps an entry. `None` is for ever.
    pub retention: Option<Duration>,
}

#[derive(Default)]
pub(crate) struct Lifecycle {
    is_stopping: watch::Sender<bool>,
    /// Has a receiver for each task that a stop waits for.
    unfinished: watch::Sender<()>,
    /// Has a receiver while the duties run.
    leading: watch::Sender<()>,
}

impl Portal {
    /// They run until [`begin_stop`](Self::begin_stop).
    pub fn take_up(&self, Duties { by_election, retention }: Duties) {
        let portal = self.clone();
        self.spawn(async move {
            let mut candidate = by_election.then(|| Candidate::new(&portal.api));
            let duties = async {
                match &mut candidate {
                    Some(candidate) => candidate.lead(|| portal.lead(retention)).await,
                    None => portal.lead(retention).await,
                }
            };
            let mut is_stopping = portal.lifecycle.is_stopping.subscribe();
            tokio::select! {
                () = duties => {}
                _ = is_stopping.wait_for(|&is_stopping| is_stopping) => {}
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
        if *self.lifecycle.is_stopping.borrow() {
            return Err(Problem::Internal("Berth is stopping.".to_owned()));
        }
        self.feed.latest().map(drop)
    }

    /// Ends the duties and releases the Lease. Requests are still answered.
    pub fn begin_stop(&self) {
        self.lifecycle.is_stopping.send_replace(true);
    }

    /// Resolves once the duties have ended, and every write has been made and recorded.
    pub async fn settled(&self) {
        self.lifecycle.unfinished.closed().await;
    }

    /// Runs `write` to its end, even if the caller hangs up or a stop begins.
    pub(crate) async fn see_through<T: Send + 'static>(
        &self,
        write: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.spawn(write).await.map_err(|error| internal("The write was cut short", error))?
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

    async fn lead(&self, retention: Option<Duration>) {
        let _leading = self.lifecycle.leading.subscribe();
        let pruning = async {
            if let Some(retention) = retention {
                self.prune_history(retention).await;
            }
        };
        tokio::join!(self.run_controllers(), pruning);
    }
}
