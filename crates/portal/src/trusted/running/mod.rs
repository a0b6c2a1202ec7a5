//! What a server does besides its use cases.

mod controllers;
mod lifecycle;
mod metrics;
mod request_id;
mod sizes;

pub use self::{lifecycle::Duties, metrics::duration_histogram, request_id::RequestId};
pub(crate) use self::{lifecycle::Lifecycle, metrics::Metrics};
