//! Kubernetes' rules for names: those that the browser half shares, and those of resources.

pub use berth_wire::names::*;

use crate::resources;

/// The name of an extended resource.
pub fn device(name: &str) -> Checked {
    label_key(name)?;
    require(resources::is_extended(name), "Name it with its vendor's domain, like nvidia.com/gpu.")
}

/// The name of anything that a container can request.
pub fn resource(name: &str) -> Checked {
    if name == resources::CPU || resources::is_bytes(name) { label_key(name) } else { device(name) }
}
