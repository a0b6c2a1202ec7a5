use berth_model::{StringMap, resources::Resources, taints::Taint};

use serde::{Deserialize, Deserializer};

use crate::{Meta, api_structs};

/// A Karpenter pool may give its nodes this label without naming it.
pub const KARPENTER_SPOT: (&str, &str) = ("karpenter.sh/capacity-type", "spot");
/// Each marks a node as one that its cloud may take back.
pub const SPOT_LABELS: [(&str, &str); 6] = [
    KARPENTER_SPOT,
    ("eks.amazonaws.com/capacityType", "SPOT"),
    ("cloud.google.com/gke-spot", "true"),
    ("cloud.google.com/gke-preemptible", "true"),
    ("kubernetes.azure.com/scalesetpriority", "spot"),
    ("capacity-type", "spot"),
];
api_structs! {
    pub struct Node {
        pub metadata: Meta,
        pub spec: NodeSpec,
        pub status: NodeStatus,
    }

    pub struct NodeSpec {
        pub unschedulable: bool,
        pub taints: Vec<Taint>,
    }

    pub struct NodeStatus {
        pub allocatable: Option<Resources>,
        pub capacity: Resources,
        pub images: Vec<Image>,
        #[serde(deserialize_with = "readiness")]
        pub conditions: Vec<NodeCondition>,
        pub node_info: NodeInfo,
        pub declared_features: Vec<String>,
    }

    pub struct NodeCondition {
        pub r#type: String,
        pub status: String,
    }

    pub struct NodeInfo {
        pub kubelet_version: String,
    }

    pub struct Image {
        pub names: Vec<String>,
        pub size_bytes: i64,
    }
}

impl Node {
    /// One that has no `Ready` condition counts as ready.
    pub fn is_down(&self) -> bool {
        self.status.conditions.iter().any(|ready| ready.status != "True")
    }

    /// What pods may use. The API server lets `capacity` stand in for a missing `allocatable`.
    pub fn allocatable(&self) -> &Resources {
        self.status.allocatable.as_ref().unwrap_or(&self.status.capacity)
    }
}

pub fn is_spot(labels: &StringMap) -> bool {
    SPOT_LABELS.iter().any(|(key, value)| labels.get(*key).is_some_and(|own| own == value))
}

fn readiness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<NodeCondition>, D::Error> {
    let mut conditions = Vec::<NodeCondition>::deserialize(deserializer)?;
    conditions.retain(|one| one.r#type == "Ready");
    Ok(conditions)
}
