//! Workloads that exist.

mod detail;
mod glance;
mod list;
mod logs;
mod occupants;
mod open;
mod pods;
mod resubmit;
mod stop;
mod stored;
mod summary;
mod why;
mod write;

pub use self::{
    list::{Row, Whose},
    open::{Arrival, ENTER},
    why::{subject_with, why_with},
};
