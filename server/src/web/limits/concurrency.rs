//! ConcurrencyLimit for the requests that are under way, of which no caller gets all.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{ClientKey, LimitError};

/// A request takes one place, and one more for each `PLACE_BYTES` of its body.
pub const PLACES: usize = 1_024;
pub const PLACE_BYTES: usize = 64 << 10;

#[derive(Clone, Default)]
pub struct ConcurrencyLimit(Arc<Mutex<Taken>>);

#[derive(Default)]
struct Taken {
    total: usize,
    by_caller: HashMap<ClientKey, usize>,
}

/// They are free again when this is dropped.
pub struct Permit {
    places: ConcurrencyLimit,
    caller: Option<ClientKey>,
    count: usize,
}

impl ConcurrencyLimit {
    /// A caller gets more only while they hold fewer than are free: one alone gets half, and the next half the rest.
    /// `None` is the only caller of a Berth without sign-in, who has no one to leave room for.
    pub fn take(&self, caller: Option<ClientKey>, bytes: usize) -> Result<Permit, LimitError> {
        let (mut taken, count) = (self.taken(), 1 + bytes / PLACE_BYTES);
        let free = PLACES - taken.total;
        if count > free {
            return Err(LimitError::Busy);
        }
        if let Some(caller) = &caller {
            let held = taken.by_caller.entry(caller.clone()).or_default();
            if *held >= free {
                return Err(LimitError::OverShare);
            }
            *held += count;
        }
        taken.total += count;
        Ok(Permit { places: self.clone(), caller, count })
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut taken = self.places.taken();
        taken.total -= self.count;
        if let Some((caller, held)) = self.caller.as_ref().and_then(|caller| taken.by_caller.remove_entry(caller))
            && held > self.count
        {
            taken.by_caller.insert(caller, held - self.count);
        }
    }
}
