//! What a pod means to other pods.

use berth_k8s::{
    Disk, HostPort, Pod, PodTerm, Requirements, Scopes, Volume, devices::PodClaim, kueue::TopologyRequest,
};
use berth_model::{
    resources::{self, CPU, MEMORY, PODS, Resources},
    taints::{Effect, Operator},
};

use super::{from_amount, to_amount};

/// Amounts above zero, in the scheduler's units.
type Amounts = Vec<(Box<str>, i64)>;

/// What a pod keeps other pods from having, and what draws them to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint {
    /// With one of `pods`.
    pub requests: Amounts,
    /// CPU and memory, as scores count them.
    pub non_zero_requests: [(&'static str, i64); 2],
    limits: Amounts,
    pub scopes: Scopes,
    pub priority: i32,
    /// How many of its requests are GPUs or their like.
    pub gpus: i64,
    /// Its own, in seconds from its start.
    pub time_limit: Option<i64>,
    pub ports: Box<[HostPort]>,
    /// The names of its claims, in its own namespace.
    pub claims: Box<[String]>,
    pub disks: Box<[Disk]>,
    pub device_claims: Box<[PodClaim]>,
    /// Each term names its namespaces.
    pub anti_affinity: Box<[PodTerm]>,
    pub pulls: Box<[Pull]>,
    /// For a pod that requests devices: whether it has what `ExtendedResourceToleration` would have given it.
    pub tolerates_devices: Option<bool>,
    /// Kueue has picked its node, and counts its room by its Workload.
    pub is_seated: bool,
}

/// A term of pod affinity or anti-affinity that counts in scores.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pull {
    /// It names its namespaces.
    pub term: PodTerm,
    /// Negative for anti-affinity. `None` for a required affinity, whose weight is the scheduler's to choose.
    pub weight: Option<i32>,
}

impl Footprint {
    pub fn of(pod: &Pod) -> Self {
        let (spec, namespace, non_zero) = (&pod.spec, &pod.metadata.namespace, pod.non_zero_requests());
        let (near, far) = (&spec.affinity.pod_affinity, &spec.affinity.pod_anti_affinity);
        let preferred = [(near, 1), (far, -1)].into_iter().flat_map(|(terms, sign)| {
            terms.preferred.iter().map(move |one| (&one.pod_affinity_term, Some(one.weight.saturating_mul(sign))))
        });
        let pulls = preferred.chain(near.required.iter().map(|term| (term, None)));
        let requests = amounts(pod.requests());
        let devices = requests.iter().map(|(name, _)| name).filter(|name| resources::is_extended(name));
        let gpus = requests.iter().filter(|(name, _)| resources::is_accelerator(name));
        let is_tolerated = |device: &str| {
            let mut tolerations = spec.tolerations.iter().filter(|one| one.key == device);
            tolerations.any(|one| one.operator == Operator::Exists && one.effect == Some(Effect::NoSchedule))
        };
        Self {
            gpus: gpus.map(|(_, amount)| *amount).fold(0, i64::saturating_add),
            time_limit: spec.active_deadline_seconds,
            tolerates_devices: devices.map(|device| is_tolerated(device)).min(),
            requests: std::iter::once((PODS.into(), 1)).chain(requests).collect(),
            non_zero_requests: [CPU, MEMORY]
                .map(|name| (name, non_zero.get(name).map_or(0, |amount| to_amount(name, *amount)))),
            limits: amounts(pod.limits()),
            is_seated: TopologyRequest::is_among(&pod.metadata.annotations),
            scopes: Scopes::of(spec),
            priority: spec.priority.unwrap_or_default(),
            ports: spec.host_ports().collect(),
            claims: spec.volumes.iter().filter_map(|volume| volume.claim_name(&pod.metadata.name)).collect(),
            disks: spec.volumes.iter().filter_map(Volume::disk).collect(),
            device_claims: spec.resource_claims.as_slice().into(),
            anti_affinity: far.required.iter().map(|term| term.declared_in(namespace)).collect(),
            pulls: pulls.map(|(term, weight)| Pull { term: term.declared_in(namespace), weight }).collect(),
        }
    }

    pub fn request(&self, resource: &str) -> i64 {
        self.requests.iter().find(|(name, _)| **name == *resource).map_or(0, |(_, amount)| *amount)
    }

    pub fn non_zero_request(&self, resource: &str) -> i64 {
        let assumed = self.non_zero_requests.iter().find(|(name, _)| *name == resource);
        assumed.map_or_else(|| self.request(resource), |(_, amount)| *amount)
    }

    /// What a quota charges for it.
    pub fn size(&self) -> Requirements {
        let [requests, limits] = [&self.requests, &self.limits]
            .map(|all| all.iter().map(|(name, amount)| (name.to_string(), from_amount(name, *amount))).collect());
        Requirements { requests, limits }
    }
}

fn amounts(resources: Resources) -> Amounts {
    let all = resources.into_iter().map(|(name, quantity)| (to_amount(&name, quantity), name));
    all.filter(|(amount, name)| *amount > 0 && name != PODS).map(|(amount, name)| (name.into(), amount)).collect()
}
