//! Whether the database takes writes.

use std::{
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::{Error, Store};

/// Anyone may ask for readiness, so asking often must not cost more.
const PROBE_EVERY: Duration = Duration::from_secs(1);
/// Within the time that a kubelet waits.
const PROBE_PATIENCE: Duration = Duration::from_secs(3);
/// More than a large entry. A disk that has just refused one may still have room for a few bytes.
const BALLAST_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(crate) struct Health {
    is_failing: AtomicBool,
    last_probe: Mutex<Option<Instant>>,
}

impl Health {
    pub fn note_failure(&self) {
        self.is_failing.store(true, Relaxed);
    }

    fn take_turn(&self) -> bool {
        let mut last = self.last_probe.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = last.is_none_or(|last| last.elapsed() >= PROBE_EVERY);
        *last = if is_due { Some(Instant::now()) } else { *last };
        is_due
    }
}

impl Store {
    /// Tries a write of its own, so it tells of a fault and of its end while no one else writes.
    /// Between two tries it fails with [`Error::StillFailing`] if the last write did.
    pub async fn check_writable(&self) -> Result<(), Error> {
        let was_failing = self.health.is_failing.load(Relaxed);
        if !self.health.take_turn() {
            return if was_failing { Err(Error::StillFailing) } else { Ok(()) };
        }
        let outcome = tokio::time::timeout(PROBE_PATIENCE, self.probe(was_failing)).await.unwrap_or(Err(Error::Silent));
        self.health.is_failing.store(outcome.is_err(), Relaxed);
        outcome
    }

    async fn probe(&self, was_failing: bool) -> Result<(), Error> {
        // It deletes nothing, and needs the lock that an entry does.
        self.write(sqlx::query("DELETE FROM history WHERE id < 0")).await?;
        for bytes in was_failing.then_some(BALLAST_BYTES).into_iter().chain([0]) {
            self.write(sqlx::query("UPDATE probe SET count = count + 1, ballast = $1").bind(" ".repeat(bytes))).await?;
        }
        Ok(())
    }
}
