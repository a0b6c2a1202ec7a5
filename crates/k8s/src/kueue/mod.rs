//! Kueue's objects, in the fields that `v1beta2` and `v1beta1` have.

mod configuration;
mod queues;
mod topology;
mod workload;

pub use self::{configuration::*, queues::*, topology::*, workload::*};
