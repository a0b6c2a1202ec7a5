//! Plain types that cross the wire, and the rules that belong to them alone.
//!
//! It knows no Kubernetes client, async or I/O.

pub mod access;
pub mod forecast;
pub mod forms;
pub mod history;
pub mod layers;
pub mod limits;
pub mod names;
pub mod paging;
pub mod plan;
pub mod pool;
pub mod problem;
pub mod quantity;
pub mod resources;
pub mod rule;
pub mod selector;
pub mod taints;
pub mod template;
pub mod views;
pub mod webhook;
pub mod words;

/// Labels, annotations or a node selector.
pub type StringMap = std::collections::BTreeMap<String, String>;

pub use berth_wire::live;
