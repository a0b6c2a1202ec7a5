//! What keeps a pod from being moved to another node.

use crate::{Pod, Volume};

pub const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";
pub const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const DISPENSABLE_VOLUMES: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
const KARPENTERS: [&str; 2] = [DO_NOT_DISRUPT, "karpenter.sh/do-not-evict"];
/// The pods of a distributed run have one of these. The run ends or starts anew when one of them goes.
const MEMBERSHIPS: [&str; 4] = [
    "batch.kubernetes.io/job-completion-index",
    "jobset.sigs.k8s.io/jobset-name",
    "leaderworkerset.sigs.k8s.io/name",
    "training.kubeflow.org/replica-type",
];

impl Pod {
    /// Whether its owner has asked that it be left alone, or a move would lose data or end other pods' work.
    pub fn is_anchored(&self) -> bool {
        let (annotations, labels) = (&self.metadata.annotations, &self.metadata.labels);
        let said = |key: &str| annotations.get(key).map(String::as_str);
        if KARPENTERS.into_iter().filter_map(said).any(|value| value != "false") {
            return true;
        }
        let is_dispensable = |volume: &Volume| {
            said(DISPENSABLE_VOLUMES).is_some_and(|names| names.split(',').any(|name| name.trim() == volume.name))
        };
        match said(SAFE_TO_EVICT) {
            Some("true") => false,
            Some("false") => true,
            _ => {
                self.spec.volumes.iter().any(|volume| volume.is_local() && !is_dispensable(volume))
                    || MEMBERSHIPS.iter().any(|label| labels.contains_key(*label))
                    || labels.get("ray.io/node-type").is_some_and(|role| role == "head")
            }
        }
    }
}

impl Volume {
    /// Whether the pod that replaces its pod elsewhere would not find the data. Like the Cluster Autoscaler, this takes
    /// what is in memory for scratch.
    fn is_local(&self) -> bool {
        self.empty_dir.as_ref().is_some_and(|dir| dir.medium != "Memory")
            || self.host_path.is_some()
            || self.ephemeral.is_some()
    }
}
