//! No one caller gets every core, so someone who sends heavy requests without pause waits for their own.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError, Weak},
    thread::available_parallelism,
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::THREADS;

static SHARE: LazyLock<usize> =
    LazyLock::new(|| available_parallelism().map_or(1, |cores| cores.get().clamp(2, THREADS) - 1));

/// Those of the callers who have work under way.
static TURNS: LazyLock<Mutex<HashMap<String, Weak<Semaphore>>>> = LazyLock::new(Mutex::default);

tokio::task_local! {
    static CALLER: String;
}

/// What `work` computes counts towards this caller's share. Any other work may take every thread.
pub async fn on_behalf_of<T>(caller: String, work: impl Future<Output = T>) -> T {
    CALLER.scope(caller, work).await
}

/// `None` for work that is no caller's.
pub(super) type Share = Option<OwnedSemaphorePermit>;

pub(super) async fn turn() -> Share {
    CALLER.try_with(|caller| turns_of(caller)).ok()?.acquire_owned().await.ok()
}

fn turns_of(caller: &str) -> Arc<Semaphore> {
    let mut all = TURNS.lock().unwrap_or_else(PoisonError::into_inner);
    all.get(caller).and_then(Weak::upgrade).unwrap_or_else(|| {
        let own = Arc::new(Semaphore::new(*SHARE));
        all.retain(|_, turns| turns.strong_count() > 0);
        all.insert(caller.to_owned(), Arc::downgrade(&own));
        own
    })
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, future::join_all};

    use super::*;

    #[tokio::test]
    async fn a_caller_who_has_used_up_their_share_waits_and_another_does_not() {
        let of = |caller: &str| on_behalf_of(caller.to_owned(), turn());
        let held = join_all((0..*SHARE).map(|_| of("greedy"))).await;
        assert!(held.len() < THREADS && of("greedy").now_or_never().is_none());
        assert!(of("modest").now_or_never().flatten().is_some());
        drop(held);
        assert!(of("greedy").now_or_never().flatten().is_some());
    }
}
