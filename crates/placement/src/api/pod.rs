use berth_model::{StringMap, resources::Resources, taints::Toleration, views::PodPhase};

use super::Meta;
use crate::api_structs;

api_structs! {
    /// A pod, or a pod template.
    pub struct Pod {
        pub metadata: Meta,
        pub spec: PodSpec,
        pub status: PodStatus,
    }

    pub struct PodSpec {
        pub node_name: String,
        pub node_selector: StringMap,
        pub tolerations: Vec<Toleration>,
        pub init_containers: Vec<Container>,
        pub containers: Vec<Container>,
        pub overhead: Resources,
        pub os: Option<PodOs>,
    }

    pub struct PodOs {
        pub name: String,
    }

    pub struct Container {
        pub name: String,
        pub resources: Requirements,
        pub restart_policy: String,
    }

    pub struct Requirements {
        pub requests: Resources,
        pub limits: Resources,
    }

    pub struct PodStatus {
        pub phase: PodPhase,
    }
}

impl Pod {
    /// A finished pod keeps its node's name but none of its room.
    pub fn is_finished(&self) -> bool {
        matches!(self.status.phase, PodPhase::Succeeded | PodPhase::Failed)
    }
}

impl Container {
    /// A container with equal requests and limits.
    pub fn sized(name: &str, resources: Resources) -> Self {
        let resources = Requirements { requests: resources.clone(), limits: resources };
        Self { name: name.to_owned(), resources, ..Self::default() }
    }

    /// An init container that keeps running beside the others.
    pub fn is_sidecar(&self) -> bool {
        self.restart_policy == "Always"
    }
}

impl Requirements {
    /// The requests as the API server stores them: a limit without a request is the request too.
    pub fn effective_requests(&self) -> Resources {
        self.limits.iter().chain(&self.requests).map(|(name, amount)| (name.clone(), amount.as_stored())).collect()
    }
}
