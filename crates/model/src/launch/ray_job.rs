use serde::{Deserialize, Serialize};

use super::{RayCluster, RayClusterForm};
use crate::{names::require, problem::FieldErrors};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RayJobForm {
    /// Its name is the job's.
    #[serde(flatten)]
    pub cluster: RayClusterForm,
    pub entrypoint: String,
    #[serde(deserialize_with = "crate::form::switch")]
    pub keep_cluster: bool,
}

/// A [`RayJobForm`] without mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RayJob {
    pub cluster: RayCluster,
    pub entrypoint: String,
    pub keep_cluster: bool,
}

impl RayJob {
    /// The KubeRay operator adds six characters to name the job's cluster.
    const LONGEST_NAME: usize = RayCluster::LONGEST_NAME - 6;
}

impl RayJobForm {
    pub fn starter(template: &str) -> Self {
        Self { cluster: RayClusterForm::starter(template), ..Self::default() }
    }

    pub fn parse(&self) -> Result<RayJob, FieldErrors> {
        let mut errors = FieldErrors::default();
        let job = RayJob {
            cluster: self.cluster.read(RayJob::LONGEST_NAME, &mut errors),
            entrypoint: self.entrypoint.trim().to_owned(),
            keep_cluster: self.keep_cluster,
        };
        errors.note("entrypoint", require(!job.entrypoint.is_empty(), "Enter what to run, like python main.py."));
        // KubeRay suspends only a job that shuts its cluster down.
        let can_queue = !job.keep_cluster || job.cluster.queued.queue.is_none();
        errors.note("queue", require(can_queue, "A queued job cannot keep its cluster."));
        errors.into_result(job)
    }
}
