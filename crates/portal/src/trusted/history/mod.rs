//! The history of writes: making it, reading it and letting it expire.
//!
//! That of the cluster holds the entries of rules and declared pools, which have no namespace.

mod id;
mod open_entry;
mod reading;
mod recording;
mod retention;

pub use self::reading::HistoryReader;
pub(crate) use self::{
    reading::is_creation_of,
    recording::{Evidence, Target},
};
