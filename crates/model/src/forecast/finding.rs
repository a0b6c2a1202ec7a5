use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Nodes;

/// An error or a warning on a forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub code: Code,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Nodes>,
    /// The pod set that those nodes lack.
    #[serde(default, rename = "podSet", skip_serializing_if = "Option::is_none")]
    pub pod_set: Option<String>,
}

/// What a finding is about. Scripts match on these, so a code is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = FindingCode)]
pub enum Code {
    // A layer cannot be used.
    MalformedPolicy,
    MalformedTemplate,
    MalformedRule,
    TemplateNotFound,
    TemplateDisabled,

    // The API server would refuse the workload or its pods.
    InvalidPod,
    MissingField,
    LimitRange,
    PriorityClass,
    RuntimeClass,
    /// Also an error of `waits`, when the quota is only used up for now.
    QuotaExceeded,
    /// A quota requires a request or limit that a container lacks.
    QuotaUnspecified,
    DryRunFailed,
    /// Kueue's own webhook would refuse it.
    NotQueueable,

    // Kueue would hold it back.
    QueueQuota,
    /// A warning where Berth sees nothing of Kueue.
    QueueNotFound,
    QueueInactive,

    /// The verdict is `unknown` for want of a kind of objects.
    KindUnreadable,

    // The forecast may be wrong.
    PackingDependent,
    ResourceClaims,
    OtherScheduler,
    SchedulingGates,
    SchedulerBypassed,
    Preemption,
    VolumeNotProvisioned,
    PendingPodsAhead,
    StaleSnapshot,
    ExtendedResourceToleration,
    NamespaceNotFound,
    DryRunSkipped,
    UnresolvedContainers,
    QueuedAhead,
    NestedCohort,
    TopologyAware,
    ForeignCheck,
    AdmittedInParts,
    /// No size is known for a pool's nodes, or it may have others than those known.
    SizeNotChecked,
    /// A pool leaves a label open, and the cloud may not offer the value that was asked for.
    LabelNotChecked,
    PoolUnreadable,

    // The forecast holds, and something else may go wrong.
    VolumeNotShareable,
    CannotGrow,
    /// A quota on the number of such workloads is used up.
    ObjectQuota,
    ServiceAccountNotFound,
    Suspended,
    /// Its operator would take it for invalid, and make no pods.
    InvalidSpec,
    NodesNotCovered,
    NoGateway,
    CleanupUnschedulable,
    NotPlaced,
    /// Another tool set a field of the stored workload, and the manifest leaves it out.
    KeptField,
    UnknownField,
    TinyQuantity,
    HeadOnSpot,
    HeadScaleDown,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Code {
    pub fn says(self, message: impl Into<String>) -> Finding {
        Finding { code: self, message: message.into(), nodes: None, pod_set: None }
    }
}
