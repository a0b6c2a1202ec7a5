//! Berth's use cases. The pages, both REST APIs and the CLI call these and decide nothing themselves.
//!
//! A use case is a method of the handle that proves the right which it needs:
//!
//! ```text
//! Portal ─▶ Session ─▶ ClusterHandle ─┬─▶ NamespaceHandle ─▶ Member, PodReader
//!                                     └─▶ RuleReader, PoolReader, HistoryReader, UsageReader
//! ```
//!
//! A [`ClusterHandle`] and a [`NamespaceHandle`] prove nothing. They make requests as the caller, which the API server
//! judges itself. Each of the others is had only by a check, and only they lead to a snapshot or to the history.

mod choice;
mod computing;
mod domain;
mod fleet;
mod kuberay;
mod launch;
mod manifests;
mod overview;
mod plan;
mod policy;
mod previews;
mod queues;
mod resources;
mod revealing;
mod rollback;
mod specs;
mod submit;
mod templates;
mod trusted;
mod usage;
mod webhook;
mod workloads;

pub use berth_cluster::{Identity, Scope, noting_staleness};
use berth_model::problem::Problem;

use self::computing::{Pace, compute};
pub use self::{
    choice::Work,
    computing::on_behalf_of,
    domain::Domain,
    plan::Precondition,
    specs::Spec,
    trusted::{
        Acting, Cluster, ClusterHandle, Duties, HistoryReader, Listing, Member, NamespaceHandle, PodReader, PoolReader,
        Portal, Prometheus, RequestId, RuleReader, Session, Settings, Upstream, UsageReader, duration_histogram,
        random_secret,
    },
    workloads::{Arrival, ENTER, Row, Whose, subject_with, why_with},
};

/// Logs the cause of a fault of Berth's own, and keeps it from the caller.
fn internal(what: &str, cause: impl std::fmt::Display) -> Problem {
    tracing::error!("{what}: {cause}");
    Problem::Internal(format!("{what}."))
}
