//! Berth as a Kueue admission check: what it says of its checks, and what it answers each Workload.

pub mod activity;
pub mod check;
mod refusal;
mod room;
mod start;

pub use self::refusal::refusal;
