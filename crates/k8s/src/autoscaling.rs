//! The objects that tell which nodes could exist, and what would run on them from the start.

use berth_model::{pool::Declaration, resources::Resources, taints::Taint};
use serde::{Deserialize, Deserializer, Serializer};

use crate::{Meta, Pod, api_structs, kueue::Condition};

api_structs! {
    /// Karpenter's.
    pub struct NodePool {
        pub metadata: Meta,
        pub spec: NodePoolSpec,
        pub status: NodePoolStatus,
    }

    pub struct NodePoolSpec {
        pub template: NodeTemplate,
        pub limits: Resources,
        pub weight: i32,
        pub replicas: Option<u32>,
    }

    pub struct NodeTemplate {
        pub metadata: Meta,
        pub spec: NodeTemplateSpec,
    }

    /// Without its startup taints, which pods need not tolerate.
    pub struct NodeTemplateSpec {
        pub requirements: Vec<PoolRequirement>,
        pub taints: Vec<Taint>,
        pub node_class_ref: NodeClassRef,
    }

    pub struct PoolRequirement {
        pub key: String,
        /// Karpenter has more operators than Kubernetes, and may add to them.
        pub operator: String,
        pub values: Vec<String>,
        pub min_values: usize,
    }

    pub struct NodeClassRef {
        pub group: String,
        pub kind: String,
        pub name: String,
    }

    pub struct NodePoolStatus {
        pub resources: Resources,
        pub conditions: Vec<Condition>,
    }

    pub struct DeclaredPool {
        pub metadata: Meta,
        pub spec: Declaration,
    }

    pub struct DaemonSet {
        pub metadata: Meta,
        pub spec: DaemonSetSpec,
    }

    pub struct DaemonSetSpec {
        pub template: Pod,
    }

    /// The ConfigMap in which the Cluster Autoscaler reports.
    pub struct AutoscalerStatus {
        pub metadata: Meta,
        pub data: StatusData,
    }

    pub struct StatusData {
        #[serde(deserialize_with = "from_yaml", serialize_with = "to_yaml")]
        pub status: NodeGroups,
    }

    pub struct NodeGroups {
        pub node_groups: Vec<NodeGroup>,
    }

    pub struct NodeGroup {
        pub name: String,
        pub health: GroupHealth,
        pub scale_up: GroupScaleUp,
    }

    pub struct GroupHealth {
        pub cloud_provider_target: u32,
        pub max_size: u32,
    }

    pub struct GroupScaleUp {
        pub status: String,
        pub backoff_info: Backoff,
    }

    pub struct Backoff {
        pub error_code: String,
    }
}

/// Before 1.30 the status was prose, which tells Berth nothing.
fn from_yaml<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NodeGroups, D::Error> {
    Ok(serde_saphyr::from_str(&String::deserialize(deserializer)?).unwrap_or_default())
}

fn to_yaml<S: Serializer>(groups: &NodeGroups, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&serde_saphyr::to_string(groups).map_err(serde::ser::Error::custom)?)
}
