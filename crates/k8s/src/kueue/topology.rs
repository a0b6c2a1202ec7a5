//! Topologies, what a pod set asks of one, and where Kueue has put it.

use berth_model::{
    StringMap,
    names::{self, require},
};
use itertools::Itertools;

use crate::{Meta, api_structs};

pub const REQUIRED_TOPOLOGY: &str = "kueue.x-k8s.io/podset-required-topology";
const PREFIX: &str = "kueue.x-k8s.io/podset-";
const MOST_LAYERS: usize = 3;

api_structs! {
    pub struct Topology {
        pub metadata: Meta,
        pub spec: TopologySpec,
    }

    pub struct TopologySpec {
        /// From wide to narrow.
        pub levels: Vec<TopologyLevel>,
    }

    pub struct TopologyLevel {
        pub node_label: String,
    }

    pub struct TopologyRequest {
        pub required: Option<String>,
        pub preferred: Option<String>,
        pub unconstrained: Option<bool>,
        pub pod_set_group_name: Option<String>,
        pod_set_slice_required_topology: Option<String>,
        pod_set_slice_size: Option<u32>,
        podset_slice_required_topology_constraints: Vec<SliceLayer>,
    }

    /// Each `size` pods have to be in one domain of the level `topology`.
    pub struct SliceLayer {
        pub topology: String,
        pub size: u32,
    }

    pub struct TopologyAssignment {
        pub levels: Vec<String>,
        /// Only in `v1beta1`.
        domains: Vec<AssignedDomain>,
        slices: Vec<PackedDomains>,
    }

    pub struct AssignedDomain {
        /// One for each level.
        pub values: Vec<String>,
        pub count: u32,
    }

    struct PackedDomains {
        domain_count: usize,
        values_per_level: Vec<PackedValues>,
        pod_counts: PackedCounts,
    }

    struct PackedValues {
        universal: Option<String>,
        individual: Affixed,
    }

    struct Affixed {
        prefix: String,
        roots: Vec<String>,
        suffix: String,
    }

    struct PackedCounts {
        universal: Option<u32>,
        individual: Vec<u32>,
    }
}

impl TopologyRequest {
    /// From the annotations of a template of so many pods. Fails with what Kueue's webhook objects to.
    pub fn read(annotations: &StringMap, pods: u32) -> Result<Self, String> {
        let get = |key: &str| annotations.get(&format!("{PREFIX}{key}")).cloned();
        let must = |key: &str, what: &str| format!("the annotation {PREFIX}{key} must be {what}");
        let flag = |text: String| go_bool(&text).ok_or_else(|| must("unconstrained-topology", "true or false"));
        let size = |text: String| text.parse().map_err(|_| must("slice-size", "a number"));
        let layers = |text: String| {
            let layers: Option<Vec<SliceLayer>> = serde_json::from_str(&text).ok();
            let layers = layers.filter(|layers| (1..=MOST_LAYERS).contains(&layers.len()));
            layers.ok_or_else(|| must("slice-required-topology-constraints", "a JSON list of one to three layers"))
        };
        let layers = get("slice-required-topology-constraints").map(layers).transpose()?;
        let request = Self {
            required: get("required-topology"),
            preferred: get("preferred-topology"),
            unconstrained: get("unconstrained-topology").map(flag).transpose()?,
            pod_set_group_name: get("group-name"),
            pod_set_slice_required_topology: get("slice-required-topology"),
            pod_set_slice_size: get("slice-size").map(size).transpose()?,
            podset_slice_required_topology_constraints: layers.unwrap_or_default(),
        };
        request.check(pods).map(|()| request)
    }

    /// Whether a pod with these annotations has its place from Kueue.
    pub fn is_among(annotations: &StringMap) -> bool {
        annotations.keys().any(|key| key.strip_prefix(PREFIX).is_some_and(|key| key.contains("-topology")))
    }

    pub fn is_explicit(&self) -> bool {
        self.level().is_some() || self.unconstrained.is_some() || !self.layers().is_empty()
    }

    pub fn level(&self) -> Option<&str> {
        self.required.as_deref().or(self.preferred.as_deref())
    }

    /// From wide to narrow.
    pub fn layers(&self) -> Vec<SliceLayer> {
        let only = self.pod_set_slice_required_topology.clone().zip(self.pod_set_slice_size);
        let only = only.map(|(topology, size)| SliceLayer { topology, size });
        only.into_iter().chain(self.podset_slice_required_topology_constraints.clone()).collect()
    }

    fn check(&self, pods: u32) -> Result<(), String> {
        let (layers, group) = (self.layers(), self.pod_set_group_name.as_deref());
        let modes = [self.required.is_some(), self.preferred.is_some(), self.unconstrained.is_some()];
        require(
            modes.iter().filter(|is_on| **is_on).count() < 2,
            "a topology is required, preferred or unconstrained",
        )?;
        for level in self.level().into_iter().chain(layers.iter().map(|layer| &*layer.topology)) {
            names::label_key(level).map_err(|_| format!("the topology level {level:?} is no label's key"))?;
        }
        let has_size = self.pod_set_slice_size.is_some();
        let rules = [
            (self.pod_set_slice_required_topology.is_some() == has_size, "a slice needs both a topology and a size"),
            (!has_size || layers.len() == 1, "slices have either a size or a list of layers"),
            (layers.iter().all(|layer| (1..=pods).contains(&layer.size)), "a slice has from one pod to all of them"),
            (layers.iter().map(|layer| &layer.topology).all_unique(), "each layer of slices needs a level of its own"),
            (
                layers.iter().tuple_windows().all(|(outer, inner)| outer.size.is_multiple_of(inner.size)),
                "each layer's size has to divide that of the layer above",
            ),
            (group.is_none() || layers.is_empty(), "a group of pod sets cannot have slices"),
            (group.is_none() || self.level().is_some(), "a group needs a required or a preferred topology"),
            (group.is_none_or(|name| name.parse::<u64>().is_err()), "a group's name cannot be a number"),
        ];
        rules.into_iter().try_for_each(|(holds, otherwise)| require(holds, otherwise))
    }
}

impl TopologyAssignment {
    pub fn domains(&self) -> impl Iterator<Item = AssignedDomain> {
        self.domains.iter().cloned().chain(self.slices.iter().flat_map(PackedDomains::unpack))
    }
}

impl PackedDomains {
    fn unpack(&self) -> impl Iterator<Item = AssignedDomain> {
        // Domains differ, so several need a list of values, whatever the count says.
        let listed = self.values_per_level.iter().map(|level| level.individual.roots.len()).fold(1, usize::max);
        (0..self.domain_count.min(listed)).filter_map(|at| {
            let value = |PackedValues { universal, individual: Affixed { prefix, roots, suffix } }: &PackedValues| {
                universal.clone().or_else(|| Some(format!("{prefix}{}{suffix}", roots.get(at)?)))
            };
            let count = self.pod_counts.universal.or_else(|| self.pod_counts.individual.get(at).copied())?;
            Some(AssignedDomain { values: self.values_per_level.iter().map(value).collect::<Option<_>>()?, count })
        })
    }
}

/// As Go's `strconv.ParseBool` reads it.
pub fn go_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false),
        _ => None,
    }
}
