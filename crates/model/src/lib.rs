//! Plain types that cross the wire, and the rules that belong to them alone.
//!
//! A feature's type, form and views share a folder. The crate knows no Kubernetes client, async or I/O.

pub mod accelerator;
pub mod access;
pub mod cluster;
pub mod consent;
pub mod fleet;
pub mod forecast;
pub mod form;
pub mod history;
pub mod hosts;
pub mod launch;
pub mod layers;
pub mod limits;
pub mod live;
pub mod manager;
pub mod names;
pub mod node_map;
pub mod notification;
pub mod overview;
pub mod paging;
pub mod plan;
pub mod policy;
pub mod pool;
pub mod price;
pub mod problem;
pub mod quantity;
pub mod resources;
pub mod rule;
mod schema;
pub mod selector;
pub mod taints;
pub mod template;
pub mod usage;
pub mod webhook;
pub mod words;
pub mod workload;

/// Labels, annotations or a node selector.
pub type StringMap = std::collections::BTreeMap<String, String>;
