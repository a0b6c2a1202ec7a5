//! Layers, the cluster snapshot and the forecast.
//!
//! Everything here is a pure function: no I/O, no async and no clock.
//!
//! - [`api`] is the part of Kubernetes' objects that a forecast reads.
//! - [`snapshot`] indexes those objects, one watch event at a time.
//! - [`layers`] merges what a manifest, a template and a namespace ask for.
//! - [`pools`] are the nodes that could exist.
//! - [`queue`] gives a workload the flavors and the quota that Kueue would.
//! - [`forecast`] puts a workload through `admission`, the scheduler's `filters` and their `gates`, and `packing`.

// Lets `api_structs!` name this crate the same way inside and outside it.
extern crate self as berth_placement;

mod admission;
pub mod api;
mod filters;
pub mod forecast;
mod gates;
pub mod layers;
mod packing;
pub mod pools;
pub mod queue;
pub mod snapshot;

pub use self::admission::earned_tolerations;
