use berth_model::{resources::Resources, taints::Taint};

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
    }

    pub struct Image {
        pub names: Vec<String>,
        pub size_bytes: i64,
    }
}

impl Node {
    /// What pods may use. The API server lets `capacity` stand in for a missing `allocatable`.
    pub fn allocatable(&self) -> &Resources {
        self.status.allocatable.as_ref().unwrap_or(&self.status.capacity)
    }
}
