//! Kubernetes access: [`Api`] reads and writes objects, and a [`Feed`] keeps a snapshot current from watches.
//!
//! Objects cross this boundary as JSON and failures as [`Problem`](berth_model::problem::Problem)s, so no other
//! crate needs to know the client.

mod any_kind;
mod api;
mod connection;
mod errors;
mod facts;
mod feed;

pub use self::{
    any_kind::{Address, Applied},
    api::{Api, Mode, Pages},
    connection::{ConnectError, Kubeconfig},
    feed::Feed,
};
