//! Workloads that exist.

mod detail;
mod glance;
mod list;
mod occupants;
mod pods;
mod resubmit;
mod stored;
mod summary;
mod why;
mod write;

pub use self::{
    list::{Row, Whose},
    why::why_with,
};
