//! Layers, the cluster snapshot and the forecast.
//!
//! Everything here is a pure function: no I/O, no async and no clock.
//!
//! - [`snapshot`] indexes Kubernetes' objects, one watch event at a time.
//! - [`layers`] merges what a manifest, a template and a namespace ask for.
//! - [`hardware`] says which accelerators the nodes have.
//! - [`pools`] are the nodes that could exist.
//! - [`queue`] gives a workload the quota, the flavors and the nodes that Kueue would.
//! - [`forecast`] puts a workload through `admission`, the scheduler's `filters` and `scores`, and `packing`.
//! - [`runs`] are the workloads that hold room or wait for it, and [`prices`] what that costs.
//! - [`effort`] bounds the work that this takes.

mod admission;
pub mod classes;
mod devices;
pub mod effort;
mod filters;
pub mod forecast;
mod gates;
mod gauges;
pub mod hardware;
pub mod layers;
mod packing;
pub mod pod_set;
pub mod pools;
pub mod prices;
pub mod queue;
mod recent;
pub mod runs;
mod scheduler;
mod scores;
pub mod snapshot;
mod well_known;

pub use self::admission::earned_tolerations;
