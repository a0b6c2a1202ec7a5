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
    /// The pod set that it is about.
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

    // The API server, a webhook or an operator would refuse the workload or its pods.
    InvalidPod,
    InvalidObject,
    /// Its operator would take it for invalid, and make no pods.
    InvalidSpec,
    MissingField,
    PodSecurity,
    LimitRange,
    PriorityClass,
    RuntimeClass,
    /// Also an error of `waits`, when the quota is only used up for now.
    QuotaExceeded,
    /// A quota requires a request or limit that a container lacks.
    QuotaUnspecified,
    /// A quota on the number of such workloads is used up. A warning where this one may exist already.
    ObjectQuota,
    DryRunFailed,
    /// Kueue's own webhook would refuse it.
    NotQueueable,

    // It would be held back.
    QueueQuota,
    /// A warning where Berth sees nothing of Kueue.
    QueueNotFound,
    QueueInactive,
    /// No part of a flavor's topology has room for pods that have to be close together.
    QueueTopology,
    /// A controller has to let go of it before Kueue looks at it.
    QueueGated,
    /// The new pods have no place beside the old ones.
    RolloutStalls,
    ServiceAccountNotFound,
    /// A warning where it is only for pulling an image.
    SecretNotFound,
    ConfigMapNotFound,

    // The verdict is `unknown`. These are warnings where it is certain all the same.
    KindUnreadable,
    /// An object holds containers or requests, and Berth does not know its kind.
    UnknownKind,
    /// The autoscaler has a node group whose nodes Berth does not know.
    UndeclaredPool,
    PoolUnreadable,
    /// No size is known for a pool's nodes, or it may have others than those known.
    SizeNotChecked,
    /// The scheduler breaks ties at random, and some of its choices leave pods without a node.
    PackingDependent,
    /// It rests on devices that Berth cannot judge.
    ResourceClaims,
    /// The pods start only together with the rest of a PodGroup.
    PodGroup,
    OtherScheduler,
    SchedulingGates,
    /// The scheduler found no node for a pod for which Berth finds one.
    SchedulerDisagrees,
    /// It depends on whether the API server runs the `PodNodeSelector` plugin.
    PodNodeSelector,
    /// Its operator acts on it only with a feature gate, and Berth cannot see whether that is on.
    FeatureGate,
    /// Its pods come from a runtime that Berth cannot find.
    RuntimeNotFound,
    /// It uses a feature of its kind that Berth does not forecast.
    NotModelled,
    /// MultiKueue sends it to another cluster.
    Dispatched,
    WorkLimit,

    // Something was not checked.
    VolumeNotProvisioned,
    StaleSnapshot,
    ExtendedResourceToleration,
    NamespaceNotFound,
    DryRunSkipped,
    UnresolvedContainers,
    QueuedAhead,
    ForeignCheck,
    /// A pool leaves a label open, and the cloud may not offer the value that was asked for.
    LabelNotChecked,

    // The forecast holds, and something else is worth knowing.
    PendingPodsAhead,
    /// It names a queue, and Kueue does not manage its kind or its namespace.
    NotQueued,
    /// Pods of a higher priority wait for its nodes.
    Preemptible,
    SchedulerBypassed,
    LandsOnWindows,
    /// It asks for a GPU of any model, and may get a turn on one that is time-sliced.
    SharedGpu,
    VolumeNotShareable,
    CannotGrow,
    Suspended,
    NodesNotCovered,
    NoGateway,
    CleanupUnschedulable,
    NotPlaced,
    /// Another tool set a field of the stored workload, and the manifest leaves it out.
    KeptField,
    /// An error if the field is misspelt or in the wrong place.
    UnknownField,
    TinyQuantity,
    HeadOnSpot,
    HeadScaleDown,
    /// A taint keeps the pods off the nodes that they select, and a template tolerates it.
    TolerationInTemplate,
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
