//! Places for the requests that are under way, of which no caller gets all.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{Payer, Refusal};

/// A request takes one place, and one more for each `PLACE_BYTES` of its body.
pub const PLACES: usize = 1_024;
pub const PLACE_BYTES: usize = 64 << 10;

#[derive(Clone, Default)]
pub struct Places(Arc<Mutex<Taken>>);

#[derive(Default)]
struct Taken {
    total: usize,
    by_caller: HashMap<Payer, usize>,
}

/// They are free again when this is dropped.
pub struct Held {
    places: Places,
    caller: Option<Payer>,
    count: usize,
}

impl Places {
    /// A caller gets more only while they hold fewer than are free: one alone gets half, and the next half the rest.
    /// `None` is the only caller of a Berth without sign-in, who has no one to leave room for.
    pub fn take(&self, caller: Option<Payer>, bytes: usize) -> Result<Held, Refusal> {
        let (mut taken, count) = (self.taken(), 1 + bytes / PLACE_BYTES);
        let free = PLACES - taken.total;
        if count > free {
            return Err(Refusal::Busy);
        }
        if let Some(caller) = &caller {
            let held = taken.by_caller.entry(caller.clone()).or_default();
            if *held >= free {
                return Err(Refusal::OverShare);
            }
            *held += count;
        }
        taken.total += count;
        Ok(Held { places: self.clone(), caller, count })
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Held {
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
