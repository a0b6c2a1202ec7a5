//! A budget of work, so that no forecast keeps others waiting.
//!
//! Work is counted in steps of a few nanoseconds, and not timed, so the same question always gets the same answer.
//! The count is the thread's: a forecast runs on one, and every loop that can grow long asks here.

use std::{
    cell::{Cell, RefCell},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::snapshot::Snapshot;

/// For one forecast on up to 5,000 nodes. It grows with the cluster beyond that.
const STEPS: u64 = 60_000_000;

thread_local! {
    static SPENT: Cell<u64> = const { Cell::new(0) };
    static LIMIT: Cell<u64> = const { Cell::new(u64::MAX) };
    static ABANDONED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Runs `work` with the budget of so many forecasts, or with what is left of an outer one if that is less.
pub fn budgeted<T>(snapshot: &Snapshot, forecasts: u64, work: impl FnOnce() -> T) -> T {
    let steps = forecasts * STEPS * snapshot.nodes.positions().div_ceil(5_000).max(1) as u64;
    let _outer = Restore(LIMIT.replace(LIMIT.get().min(SPENT.get().saturating_add(steps))));
    work()
}

/// Runs `work` with half a forecast's budget of its own, so that what it spends changes no verdict.
pub fn aside<T>(snapshot: &Snapshot, work: impl FnOnce() -> T) -> T {
    let (spent, _outer) = (SPENT.get(), Restore(LIMIT.replace(u64::MAX)));
    let result = budgeted(snapshot, 1, || {
        spend(STEPS as usize / 2);
        work()
    });
    SPENT.set(spent);
    result
}

/// Every budget within `work` is spent from the moment that `flag` is set. Its result is then worthless.
pub fn unless_abandoned<T>(flag: Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    ABANDONED.set(Some(flag));
    let result = work();
    ABANDONED.set(None);
    result
}

pub fn is_spent() -> bool {
    SPENT.get() > LIMIT.get() || is_abandoned()
}

pub fn is_abandoned() -> bool {
    ABANDONED.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

pub fn spend(steps: usize) {
    SPENT.set(SPENT.get().saturating_add(steps as u64));
}

struct Restore(u64);

impl Drop for Restore {
    fn drop(&mut self) {
        LIMIT.set(self.0);
    }
}
