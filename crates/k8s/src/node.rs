use berth_model::{resources::Resources, taints::Taint};

use serde::{Deserialize, Deserializer};

use crate::{Meta, api_structs};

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

fn readiness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<NodeCondition>, D::Error> {
    let mut conditions = Vec::<NodeCondition>::deserialize(deserializer)?;
    conditions.retain(|one| one.r#type == "Ready");
    Ok(conditions)
}
