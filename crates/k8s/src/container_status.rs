//! What the kubelet says of a pod's containers.

use berth_model::resources::Resources;
use jiff::Timestamp;

use crate::{Pod, Requirements, api_structs};

/// The kubelet forgets a container's failures once it has run for ten minutes.
const BACKOFF_RESET_SECONDS: i64 = 600;
const LONGEST_PROBATION_SECONDS: i64 = 3600;

api_structs! {
    pub struct ContainerStatus {
        pub name: String,
        pub resources: Option<Requirements>,
        pub allocated_resources: Resources,
        pub ready: bool,
        pub restart_count: u32,
        pub state: ContainerState,
        pub last_state: ContainerState,
    }

    pub struct ContainerState {
        pub waiting: Option<Waiting>,
        pub terminated: Option<Terminated>,
    }

    pub struct Waiting {
        pub reason: String,
    }

    pub struct Terminated {
        pub exit_code: i64,
        pub started_at: Option<Timestamp>,
        pub finished_at: Option<Timestamp>,
    }
}

impl Pod {
    /// A container that has done its work holds nothing up.
    pub fn is_ready(&self) -> bool {
        let has_succeeded =
            |status: &ContainerStatus| status.state.terminated.as_ref().is_some_and(|end| end.exit_code == 0);
        self.status.container_statuses.iter().all(|status| status.ready || has_succeeded(status))
    }

    /// The Unix time until which it counts as crashing, unless its status changes before.
    pub fn crashing_until(&self) -> Option<i64> {
        let statuses = self.status.container_statuses.iter().chain(&self.status.init_container_statuses);
        statuses.filter_map(ContainerStatus::crashing_until).max()
    }
}

impl ContainerStatus {
    /// Between two crashes it runs and may be ready, so it has to outlast its last run to count as well again.
    fn crashing_until(&self) -> Option<i64> {
        let backs_off = self.state.waiting.as_ref().is_some_and(|waiting| waiting.reason == "CrashLoopBackOff");
        match &self.state.terminated {
            Some(end) => return (end.exit_code != 0).then_some(i64::MAX),
            None if backs_off => return Some(i64::MAX),
            None => {}
        }
        let last = self.last_state.terminated.as_ref().filter(|end| end.exit_code != 0 && self.restart_count > 1)?;
        let Some(finished) = last.finished_at.map(Timestamp::as_second) else { return Some(i64::MAX) };
        let lasted = last.started_at.map_or(0, |started| finished - started.as_second());
        Some(finished + (2 * lasted).clamp(BACKOFF_RESET_SECONDS, LONGEST_PROBATION_SECONDS))
    }
}
