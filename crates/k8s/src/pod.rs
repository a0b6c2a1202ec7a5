use berth_model::{StringMap, resources::Resources, taints::Toleration, workload::PodPhase};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer};

use crate::{
    ContainerStatus, Meta, SpreadConstraint, Volume, affinity::Affinity, api_structs, devices::PodClaim, or_default,
    recipe::Digests,
};

const ANY_ADDRESS: &str = "0.0.0.0";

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
        pub affinity: Affinity,
        pub topology_spread_constraints: Vec<SpreadConstraint>,
        pub tolerations: Vec<Toleration>,
        pub init_containers: Vec<Container>,
        pub containers: Vec<Container>,
        pub resources: Requirements,
        pub overhead: Resources,
        pub resource_claims: Vec<PodClaim>,
        pub volumes: Vec<Volume>,
        pub host_network: bool,
        pub host_users: Option<bool>,
        pub os: Option<PodOs>,
        pub priority: Option<i32>,
        pub priority_class_name: String,
        pub preemption_policy: String,
        pub runtime_class_name: String,
        pub scheduler_name: String,
        pub scheduling_gates: Vec<SchedulingGate>,
        pub scheduling_group: SchedulingGroup,
        pub active_deadline_seconds: Option<i64>,
    }

    pub struct PodOs {
        pub name: String,
    }

    pub struct SchedulingGate {
        pub name: String,
    }

    pub struct SchedulingGroup {
        pub pod_group_name: String,
    }

    pub struct RestartRule {
        pub action: String,
    }

    /// The claim that was made from a template for one entry of `resourceClaims`.
    pub struct MadeClaim {
        pub name: String,
        pub resource_claim_name: String,
    }

    pub struct Container {
        pub name: String,
        pub image: String,
        #[serde(skip_serializing)]
        pub command: Digests,
        #[serde(skip_serializing)]
        pub args: Digests,
        #[serde(skip_serializing)]
        pub env: Digests,
        pub resources: Requirements,
        pub ports: Vec<ContainerPort>,
        pub restart_policy: String,
        pub restart_policy_rules: Vec<RestartRule>,
    }

    pub struct Requirements {
        pub requests: Resources,
        pub limits: Resources,
    }

    pub struct ContainerPort {
        pub container_port: u16,
        pub host_port: u16,
        #[serde(rename = "hostIP")]
        pub host_ip: String,
        pub protocol: String,
    }

    pub struct PodStatus {
        pub phase: PodPhase,
        #[serde(deserialize_with = "known_conditions")]
        pub conditions: Vec<Condition>,
        pub init_container_statuses: Vec<ContainerStatus>,
        pub container_statuses: Vec<ContainerStatus>,
        pub resource_claim_statuses: Vec<MadeClaim>,
        /// The pod's own, during a resize.
        pub resources: Option<Requirements>,
        pub allocated_resources: Resources,
        pub nominated_node_name: String,
        pub start_time: Option<Timestamp>,
    }

    pub struct Condition {
        pub r#type: String,
        pub status: String,
        pub reason: String,
        pub message: String,
    }
}

/// A port that a pod holds on its node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HostPort {
    pub port: u16,
    pub protocol: String,
    pub address: String,
    pub is_sidecars: bool,
}

impl Pod {
    /// A finished pod keeps its node's name but none of its room.
    pub fn is_finished(&self) -> bool {
        matches!(self.status.phase, PodPhase::Succeeded | PodPhase::Failed)
    }

    /// What the scheduler said when it last found no node for it.
    pub fn scheduling_failure(&self) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.r#type == Condition::SCHEDULED)
    }

    /// Whether the scheduler is evicting it for a pod of a higher priority.
    pub fn is_preempted(&self) -> bool {
        self.status.conditions.iter().any(Condition::is_preemption)
    }

    /// Whether it belongs to its node, as a DaemonSet's pod or a static pod does.
    pub fn is_daemon(&self) -> bool {
        self.metadata
            .controller()
            .is_some_and(|owner| matches!(owner.kind.split('.').next(), Some("DaemonSet" | "Node")))
    }
}

impl Condition {
    const SCHEDULED: &str = "PodScheduled";
    const RESIZE_PENDING: &str = "PodResizePending";

    fn is_preemption(&self) -> bool {
        self.reason == "PreemptionByScheduler" && self.status == "True"
    }

    pub fn unschedulable(message: String) -> Self {
        Self {
            r#type: Self::SCHEDULED.to_owned(),
            status: "False".to_owned(),
            reason: "Unschedulable".to_owned(),
            message,
        }
    }
}

impl PodSpec {
    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().chain(&self.init_containers)
    }

    /// Such a pod is taken to be for Linux, and the scheduler may send it to Windows.
    pub fn is_for_any_os(&self) -> bool {
        !self.chooses_os() && self.os.as_ref().is_none_or(|os| os.name != "windows")
    }

    pub fn uses_default_scheduler(&self) -> bool {
        matches!(self.scheduler_name.as_str(), "" | "default-scheduler")
    }

    /// Those of the containers that keep running. A plain init container's are not reserved.
    pub fn host_ports(&self) -> impl Iterator<Item = HostPort> {
        let sidecars = self.init_containers.iter().filter(|one| one.is_sidecar()).map(|one| (one, true));
        self.containers.iter().map(|one| (one, false)).chain(sidecars).flat_map(move |(container, is_sidecars)| {
            let ports = container.ports.iter().filter_map(|port| port.on_host(self.host_network));
            ports.map(move |port| HostPort { is_sidecars, ..port })
        })
    }

    /// What a node has to list in its `declaredFeatures` to run it.
    pub fn needed_features(&self) -> impl Iterator<Item = &'static str> {
        let mut rules = self.all_containers().flat_map(|container| &container.restart_policy_rules);
        let needs = [
            ("RestartAllContainersOnContainerExits", rules.any(|rule| rule.action == "RestartAllContainers")),
            ("UserNamespacesHostNetworkSupport", self.host_network && self.host_users == Some(false)),
        ];
        needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature))
    }
}

impl ContainerPort {
    pub fn on_host(&self, host_network: bool) -> Option<HostPort> {
        let port = if self.host_port == 0 && host_network { self.container_port } else { self.host_port };
        (port > 0).then(|| HostPort {
            port,
            protocol: or_default(&self.protocol, "TCP").to_owned(),
            address: or_default(&self.host_ip, ANY_ADDRESS).to_owned(),
            is_sidecars: false,
        })
    }
}

impl From<&HostPort> for ContainerPort {
    fn from(HostPort { port, protocol, address, .. }: &HostPort) -> Self {
        Self { container_port: *port, host_port: *port, host_ip: address.clone(), protocol: protocol.clone() }
    }
}

impl HostPort {
    pub fn collides_with(&self, other: &Self) -> bool {
        self.port == other.port
            && self.protocol == other.protocol
            && (self.address == other.address || self.address == ANY_ADDRESS || other.address == ANY_ADDRESS)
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

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.limits.is_empty()
    }
}

/// Of a pod's conditions, Berth reads a pending resize, and the scheduler's refusal or preemption.
fn known_conditions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Condition>, D::Error> {
    let mut conditions = Vec::<Condition>::deserialize(deserializer)?;
    conditions.retain(|one| {
        one.r#type == Condition::RESIZE_PENDING
            || one.is_preemption()
            || (one.r#type == Condition::SCHEDULED && one.status == "False")
    });
    Ok(conditions)
}
