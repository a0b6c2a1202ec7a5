//! The history of writes: making it, reading it, rolling an entry back and letting it expire.
//!
//! The empty namespace holds the entries of rules and declared pools, which have none.

mod open_entry;
mod reading;
mod recording;
mod retention;
mod rollback;
mod scope;

pub(crate) use self::recording::{Evidence, Target};
pub(crate) use self::rollback::Undoing;
