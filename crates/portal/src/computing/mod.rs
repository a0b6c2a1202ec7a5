//! The threads on which forecasts are made.

mod shared;
mod shares;

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use berth_model::problem::Problem;
use berth_placement::effort;
use tokio::{
    runtime::{Builder, Runtime},
    sync::Semaphore,
};

pub(crate) use self::shared::{Pace, SharedAnswers};
use self::shares::Share;
pub use self::shares::on_behalf_of;
use crate::internal;

/// Few, because the allocator keeps for each thread the most memory that it ever used.
const THREADS: usize = 4;

/// A manifest nests deeply, and in a debug build each frame is large.
const STACK_BYTES: usize = 8 << 20;

/// A pool of its own, since the caller's grows freely and also waits for files and for DNS.
static POOL: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_current_thread().max_blocking_threads(THREADS).thread_stack_size(STACK_BYTES).build()
});

/// Work waits here and not in the pool's queue, so that it is dropped if its caller leaves.
static TURNS: Semaphore = Semaphore::const_new(THREADS);

/// It is dropped with the future that waits for the work.
#[derive(Default)]
struct Caller {
    has_left: Arc<AtomicBool>,
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.has_left.store(true, Ordering::Relaxed);
    }
}

/// Runs a forecast, or other work that grows with the cluster, off the async threads.
pub(crate) async fn compute<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    compute_in(shares::turn().await, work).await
}

/// The same for a caller whose turn has come.
async fn compute_in<T: Send + 'static>(
    share: Share,
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let pool = POOL.as_ref().map_err(|error| internal("The forecast could not start", error))?;
    let (turn, request) = ((share, TURNS.acquire().await), tracing::Span::current());
    let caller = Caller::default();
    let has_left = Arc::clone(&caller.has_left);
    let work = move || {
        let _turn = turn;
        request.in_scope(|| effort::unless_abandoned(has_left, work))
    };
    pool.spawn_blocking(work).await.map_err(|error| internal("The forecast failed", error))?
}
