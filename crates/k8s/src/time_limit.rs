//! The limits on how long a workload runs, each by its controller's own clock.

use jiff::{SignedDuration, Timestamp};

use crate::{
    Job, Meta, Object, api_structs,
    kueue::{Condition, Workload},
};

api_structs! {
    pub struct RayJob {
        pub metadata: Meta,
        spec: RayJobSpec,
        status: RayJobStatus,
    }

    struct RayJobSpec {
        active_deadline_seconds: Option<i64>,
        shutdown_after_job_finishes: bool,
        ttl_seconds_after_finished: i64,
        backoff_limit: i64,
        suspend: bool,
    }

    struct RayJobStatus {
        failed: i64,
        start_time: Option<Timestamp>,
    }

    pub struct TrainJob {
        pub metadata: Meta,
        spec: TrainJobSpec,
        status: TrainJobStatus,
    }

    struct TrainJobSpec {
        active_deadline_seconds: i64,
        suspend: bool,
    }

    struct TrainJobStatus {
        conditions: Vec<Condition>,
        trainer_status: Progress,
    }

    struct Progress {
        estimated_remaining_seconds: Option<i64>,
        last_updated_time: Option<Timestamp>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimit {
    pub seconds: i64,
    /// When its clock started. `None` while that does not run.
    pub since: Option<Timestamp>,
    /// How long its pods may stay after that. `None` is until someone deletes them.
    pub linger: Option<i64>,
}

impl TimeLimit {
    pub fn new(seconds: i64, since: Option<Timestamp>) -> Self {
        Self { seconds, since, linger: Some(0) }
    }

    pub fn end(self) -> Option<Timestamp> {
        after(self.since?, self.seconds)
    }

    /// For how many seconds its pods can hold their room.
    pub fn tenure(self) -> Option<i64> {
        self.seconds.checked_add(self.linger?)
    }
}

impl Object {
    /// The clock of each of these runs while its pods wait for nodes too, and starts anew after a suspension.
    pub fn time_limit(&self) -> Option<TimeLimit> {
        match self {
            Self::Job(job) => job.time_limit(),
            Self::RayJob(job) => job.time_limit(),
            Self::TrainJob(job) => job.time_limit(),
            _ => None,
        }
    }

    /// When the workload itself expects to be done.
    pub fn expected_end(&self) -> Option<Timestamp> {
        let Self::TrainJob(job) = self else { return None };
        let Progress { estimated_remaining_seconds, last_updated_time } = job.status.trainer_status;
        after(last_updated_time?, estimated_remaining_seconds?)
    }
}

impl Job {
    fn time_limit(&self) -> Option<TimeLimit> {
        Some(TimeLimit::new(self.spec.active_deadline_seconds?, self.status.start_time.filter(|_| !self.spec.suspend)))
    }
}

impl RayJob {
    fn time_limit(&self) -> Option<TimeLimit> {
        let Self { spec, status, .. } = self;
        let seconds = spec.active_deadline_seconds?;
        // Each retry starts the clock anew.
        let retries = spec.backoff_limit.saturating_sub(status.failed).max(0).saturating_mul(seconds);
        Some(TimeLimit {
            seconds,
            since: status.start_time.filter(|_| !spec.suspend),
            linger: spec.shutdown_after_job_finishes.then_some(retries.saturating_add(spec.ttl_seconds_after_finished)),
        })
    }
}

impl TrainJob {
    fn time_limit(&self) -> Option<TimeLimit> {
        let Self { metadata, spec, status } = self;
        let resumed = status.conditions.iter().find(|one| one.r#type == "Suspended" && one.status == "False");
        let since = resumed.and_then(|one| one.last_transition_time).or_else(|| metadata.created());
        let seconds = Some(spec.active_deadline_seconds).filter(|seconds| *seconds > 0)?;
        Some(TimeLimit::new(seconds, since.filter(|_| !spec.suspend)))
    }
}

impl Workload {
    /// Kueue's clock runs only while it is admitted, and goes on from where an eviction stopped it.
    pub fn time_limit(&self) -> Option<TimeLimit> {
        let spent = self.status.accumulated_past_execution_time_seconds;
        let since = |name| self.condition(name).filter(|one| one.status == "True")?.last_transition_time;
        let unchecked = || since("QuotaReserved").filter(|_| self.status.admission_checks.is_empty());
        let seconds = self.spec.maximum_execution_time_seconds?.saturating_sub(spent);
        Some(TimeLimit::new(seconds, since("Admitted").or_else(unchecked)))
    }
}

fn after(start: Timestamp, seconds: i64) -> Option<Timestamp> {
    start.checked_add(SignedDuration::from_secs(seconds)).ok()
}
