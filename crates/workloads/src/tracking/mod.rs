//! Following workloads over time.
//!
//! A [`Survey`] is what one snapshot shows of one namespace. From one survey to the next the [`Ledger`] counts hours, and
//! [`Lives`] finds what has happened.

mod holdings;
mod ledger;
mod lives;
mod survey;

pub use self::{
    holdings::{GpuReading, holdings, idle},
    ledger::Ledger,
    lives::{Lives, Occurrence, Wait},
    survey::{Sighting, Survey},
};
