//! What Berth keeps up by itself: Kueue's admission checks, and the statuses of rules.

use std::time::Duration;

use berth_cluster::{Peers, Reads, Review};
use berth_k8s::Kind;
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    conditions,
    kinds::declared,
    kueue::{activity, check},
    rule,
};
use jiff::Timestamp;
use serde_json::Value;

use crate::trusted::Site;

const CHECK_INTERVAL: Duration = Duration::from_secs(2);

impl Site {
    /// Runs every controller until it is dropped. Only one Berth in a cluster should: each counts the room on its own.
    pub(crate) async fn run_controllers(&self) {
        let Self { api, feed, .. } = self;
        tokio::join!(
            api.control(Kind::AdmissionCheck.resource(), feed, Reads::Snapshot, review_check),
            api.control(Kind::Workload.resource(), feed, Reads::Snapshot, review_workload),
            api.control(Kind::PlacementRule.resource(), feed, Reads::Settings, review_rule),
            api.control(Kind::WorkloadKind.resource(), feed, Reads::Settings, review_kind),
        );
    }
}

fn review_check(check: &Value, _: &Peers, snapshot: &Snapshot) -> Review {
    let status = activity::status(check, snapshot, now());
    Review { again: status.is_some().then_some(CHECK_INTERVAL), status }
}

fn review_workload(workload: &Value, peers: &Peers, snapshot: &Snapshot) -> Review {
    if !check::is_being_checked(&workload["status"]) {
        return Review::default();
    }
    let status = check::answer(workload, || peers.with_status(check::has_quota), snapshot, now());
    Review { status: Some(status), again: Some(CHECK_INTERVAL) }
}

fn review_rule(object: &Value, _: &Peers, snapshot: &Snapshot) -> Review {
    let Ok(rule) = berth_k8s::read(object.clone()) else { return Review::default() };
    let status = rule::status(&rule, object["metadata"]["generation"].as_i64(), snapshot);
    Review { status: Some(conditions::update(&object["status"], &status, now())), again: None }
}

fn review_kind(object: &Value, _: &Peers, snapshot: &Snapshot) -> Review {
    let status = declared::status(object, snapshot);
    Review { status: Some(conditions::update(&object["status"], &status, now())), again: None }
}

/// Kubernetes keeps times in whole seconds.
fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
}
