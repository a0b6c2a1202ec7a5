//! Kubernetes access: [`Api`] reads and writes objects, and a [`Feed`] keeps a snapshot current from watches.
//!
//! Objects cross this boundary as JSON and failures as [`Problem`](berth_model::problem::Problem)s, so no other
//! crate needs to know the client.

mod access;
mod address_pattern;
mod any_kind;
mod api;
mod bindings;
mod connection;
mod control;
mod controllers;
mod dashboard;
mod discovery;
mod errors;
mod facts;
mod feed;
mod identity;
mod lease;
mod logs;
mod ownership;
mod packed;
mod request;
mod retry;
mod scope;
mod watch;

pub use self::{
    access::Right,
    address_pattern::AddressPattern,
    any_kind::{Address, Applied, Dependents, Preconditions},
    api::{Api, Mode, Page, Pages, Paging},
    bindings::Bindings,
    connection::{ConnectError, Kubeconfig},
    control::{Peers, Reads, Review, Reviewer},
    dashboard::Dashboard,
    discovery::Discovery,
    facts::Stated,
    feed::{Feed, noting_staleness},
    identity::{Identity, IdentityKey, Impersonation},
    lease::Candidate,
    scope::Scope,
};
