use serde::{Deserialize, Serialize};

use crate::{LabelSelector, NodeSelector, NodeTerm, PodSpec, Requirement, api_structs};

pub const OS_LABEL: &str = "kubernetes.io/os";
pub const OS_LABELS: [&str; 2] = [OS_LABEL, "beta.kubernetes.io/os"];

api_structs! {
    #[derive(Hash)]
    pub struct Affinity {
        pub node_affinity: NodeAffinity,
        pub pod_affinity: PodAffinity,
        pub pod_anti_affinity: PodAffinity,
    }

    #[derive(Hash)]
    pub struct NodeAffinity {
        #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
        pub required: Option<NodeSelector>,
        #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
        pub preferred: Vec<PreferredTerm>,
    }

    #[derive(Hash)]
    pub struct PreferredTerm {
        pub weight: i32,
        pub preference: NodeTerm,
    }

    #[derive(Hash)]
    pub struct PodAffinity {
        #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
        pub required: Vec<PodTerm>,
        #[serde(rename = "preferredDuringSchedulingIgnoredDuringExecution")]
        pub preferred: Vec<WeightedTerm>,
    }

    #[derive(Hash)]
    pub struct WeightedTerm {
        pub weight: i32,
        pub pod_affinity_term: PodTerm,
    }

    #[derive(Hash)]
    pub struct PodTerm {
        /// `None` matches no pod.
        pub label_selector: Option<LabelSelector>,
        pub namespaces: Vec<String>,
        pub namespace_selector: Option<LabelSelector>,
        pub topology_key: String,
        pub match_label_keys: Vec<String>,
        pub mismatch_label_keys: Vec<String>,
    }

    #[derive(Hash)]
    pub struct SpreadConstraint {
        pub max_skew: u32,
        pub topology_key: String,
        pub when_unsatisfiable: String,
        pub label_selector: Option<LabelSelector>,
        pub min_domains: Option<u32>,
        pub node_affinity_policy: Option<Inclusion>,
        pub node_taints_policy: Option<Inclusion>,
        pub match_label_keys: Vec<String>,
    }
}

/// Whether a spread counts only the nodes that the pod could use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Inclusion {
    Honor,
    Ignore,
}

impl PodSpec {
    pub fn node_affinity(&self) -> Option<&NodeSelector> {
        self.affinity.node_affinity.required.as_ref()
    }

    /// Narrows each term of its node affinity.
    pub fn require(&mut self, requirement: &Requirement) {
        let terms = &mut self.affinity.node_affinity.required.get_or_insert_default().node_selector_terms;
        terms.extend(terms.is_empty().then(NodeTerm::default));
        terms.iter_mut().for_each(|term| term.match_expressions.push(requirement.clone()));
    }

    /// Whether its selector or its required affinity speaks of the operating system.
    pub fn chooses_os(&self) -> bool {
        let terms = self.node_affinity().into_iter().flat_map(|affinity| &affinity.node_selector_terms);
        let by_affinity = terms.flat_map(|term| &term.match_expressions).map(|requirement| &requirement.key);
        self.node_selector.keys().chain(by_affinity).any(|key| OS_LABELS.contains(&key.as_str()))
    }

    pub fn pod_affinity(&self) -> &[PodTerm] {
        &self.affinity.pod_affinity.required
    }

    pub fn anti_affinity(&self) -> &[PodTerm] {
        &self.affinity.pod_anti_affinity.required
    }

    /// The constraints that filter. The others only score.
    pub fn hard_spread(&self) -> impl Iterator<Item = &SpreadConstraint> {
        self.topology_spread_constraints.iter().filter(|constraint| constraint.is_hard())
    }
}

impl SpreadConstraint {
    pub fn is_hard(&self) -> bool {
        self.when_unsatisfiable == "DoNotSchedule"
    }
}

impl PodTerm {
    pub fn names_namespaces(&self) -> bool {
        !self.namespaces.is_empty() || self.namespace_selector.is_some()
    }

    /// The same term with its namespaces spelt out. One that names none means its pod's own.
    pub fn declared_in(&self, namespace: &str) -> Self {
        let namespaces = if self.names_namespaces() { self.namespaces.clone() } else { vec![namespace.to_owned()] };
        Self { namespaces, ..self.clone() }
    }

    pub fn only_namespace(&self) -> Option<&str> {
        match (self.namespaces.as_slice(), &self.namespace_selector) {
            ([only], None) => Some(only),
            _ => None,
        }
    }
}
