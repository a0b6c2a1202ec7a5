//! What Kueue adds to a pod set when it starts it.

use berth_k8s::{Pod, kueue::ResourceFlavor};
use berth_model::layers::{Conflict, Resolved};
use berth_placement::{
    layers::{self, Contribution},
    snapshot::Snapshot,
};

use crate::rule;

#[derive(Clone)]
pub(crate) struct Additions(Vec<Contribution>);

impl Additions {
    pub fn of<'a>(
        flavors: impl IntoIterator<Item = &'a ResourceFlavor>,
        checks: impl IntoIterator<Item = Contribution>,
    ) -> Self {
        Self(Contribution::of_flavors(flavors).into_iter().chain(checks).collect())
    }

    pub fn annotates(&self, key: &str) -> bool {
        self.0.iter().any(|layer| layer.annotations.contains_key(key))
    }

    /// Kueue's merge onto the set's `own` layers, with what would make it fail or break a rule. The first `vetted`
    /// tolerations have been held against the rules already.
    pub fn merge(
        &self,
        pod_set: &str,
        namespace: &str,
        own: &[Contribution],
        vetted: usize,
        snapshot: &Snapshot,
    ) -> (Resolved, Vec<Conflict>) {
        let (merged, mut conflicts) = layers::merge(pod_set, &[own, &self.0].concat());
        let tolerations = merged.tolerations.get(vetted..).unwrap_or_default();
        conflicts.extend(rule::reservation_conflicts(pod_set, tolerations, namespace, false, snapshot));
        (merged, conflicts)
    }

    /// Gives a pod the part that the scheduler reads.
    pub fn add_to(&self, pod: &mut Pod) {
        for layer in &self.0 {
            pod.metadata.labels.extend(layer.labels.clone());
            pod.spec.node_selector.extend(layer.node_selector.clone());
            pod.spec.tolerations.extend_from_slice(&layer.tolerations);
        }
    }
}
