//! Which accelerators a cluster has, and how many are free.
//!
//! A node's `labels` say what its resources stand for, and `slices` what a driver's devices are. Both get their
//! `names` from one place, and a [`Stock`] adds them up.

mod labels;
mod names;
mod slices;
mod stock;

use berth_model::accelerator::Accelerator;

pub use self::{
    labels::{CLOUD_NAMES, MAKER_NAMES, QUALIFIERS, TPU_TOPOLOGY},
    slices::DeviceKind,
    stock::Stock,
};
pub(crate) use self::{
    labels::{describe, offerings},
    slices::{DeviceCount, accelerator_of, count_devices},
};

/// An accelerator, and the resource that a container gets it by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offering {
    pub accelerator: Accelerator,
    pub resource: String,
}
