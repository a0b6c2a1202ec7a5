//! The merge of layers. It overwrites nothing: equal values merge, and unequal ones are a conflict.

use std::{
    collections::{BTreeMap, HashSet},
    hash::Hash,
};

use berth_k8s::{OS_LABEL, OS_LABELS, PodSpec, Requirement, Requirements, kueue::ResourceFlavor};
use berth_model::{
    StringMap,
    layers::{Conflict, Field, Resolved, ResourceKey, Size, Source, Sourced},
    rule::Updates,
    taints::Toleration,
};

/// What one layer asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Contribution {
    pub from: Source,
    /// Of the stored object that it was read from.
    pub revision: Option<String>,
    pub node_selector: StringMap,
    pub node_affinity: Vec<Requirement>,
    pub tolerations: Vec<Toleration>,
    /// Of the first container.
    pub resources: Requirements,
    pub labels: StringMap,
    pub annotations: StringMap,
    pub classes: StringMap,
    pub claims: StringMap,
    pub workload_labels: StringMap,
}

impl Contribution {
    pub fn empty(from: Source) -> Self {
        Self {
            from,
            node_selector: StringMap::new(),
            tolerations: Vec::new(),
            resources: Requirements::default(),
            labels: StringMap::new(),
            annotations: StringMap::new(),
            revision: None,
            node_affinity: Vec::new(),
            classes: StringMap::new(),
            claims: StringMap::new(),
            workload_labels: StringMap::new(),
        }
    }

    pub fn of_updates(from: Source, updates: &Updates) -> Self {
        let Updates { labels, annotations, node_selector, tolerations } = updates.clone();
        Self { labels, annotations, node_selector, tolerations, ..Self::empty(from) }
    }

    pub fn of_flavor(ResourceFlavor { metadata, spec }: &ResourceFlavor) -> Self {
        Self {
            node_selector: spec.node_labels.clone(),
            tolerations: spec.tolerations.clone(),
            ..Self::empty(Source::flavor(&metadata.name))
        }
    }

    /// The flavors of one pod set. Where two label one key, Kueue keeps either value and reports no conflict.
    pub fn of_flavors<'a>(flavors: impl IntoIterator<Item = &'a ResourceFlavor>) -> Vec<Self> {
        let mut seen = HashSet::new();
        let mut layers: Vec<_> = flavors.into_iter().map(Self::of_flavor).collect();
        layers.iter_mut().for_each(|layer| layer.node_selector.retain(|key, _| seen.insert(key.clone())));
        layers
    }

    /// Only its node selector and tolerations.
    #[must_use]
    pub fn placement(self) -> Self {
        Self {
            revision: self.revision,
            node_selector: self.node_selector,
            tolerations: self.tolerations,
            ..Self::empty(self.from)
        }
    }

    /// The last layer: Linux, unless the pod or one of `layers` has chosen an operating system.
    pub fn default_os(pod: &PodSpec, layers: &[Self]) -> Self {
        let mut keys = layers
            .iter()
            .flat_map(|layer| layer.node_selector.keys().chain(layer.node_affinity.iter().map(|one| &one.key)));
        let is_chosen = pod.chooses_os() || keys.any(|key| OS_LABELS.contains(&key.as_str()));
        let mut default = Self::empty(Source::berth());
        if !is_chosen {
            // The scheduler ignores `spec.os`, so the selector has to say it again.
            let os = pod.os.as_ref().map_or("linux", |os| &os.name);
            default.node_selector.insert(OS_LABEL.to_owned(), os.to_owned());
        }
        default
    }
}

/// The sum of `layers`, each value with the first layer that gave it, and every conflict among them.
pub fn merge(pod_set: &str, layers: &[Contribution]) -> (Resolved, Vec<Conflict>) {
    let mut merge = Merge { pod_set, layers, conflicts: Vec::new() };
    let resolved = Resolved {
        node_selector: merge.by_key(Field::NodeSelector, |layer| &layer.node_selector),
        node_affinity: merge.union(|layer| &layer.node_affinity),
        tolerations: merge.union(|layer| &layer.tolerations),
        resources: merge.size(),
        labels: merge.by_key(Field::Labels, |layer| &layer.labels),
        annotations: merge.by_key(Field::Annotations, |layer| &layer.annotations),
        classes: merge.by_key(Field::Classes, |layer| &layer.classes),
        claims: merge.by_key(Field::Claims, |layer| &layer.claims),
        workload_labels: merge.by_key(Field::WorkloadLabels, |layer| &layer.workload_labels),
        env: BTreeMap::new(),
    };
    (resolved, merge.conflicts)
}

struct Merge<'a> {
    pod_set: &'a str,
    layers: &'a [Contribution],
    conflicts: Vec<Conflict>,
}

impl Merge<'_> {
    fn by_key<T: Clone + PartialEq + ToString>(
        &mut self,
        field: Field,
        values: impl Fn(&Contribution) -> &BTreeMap<String, T>,
    ) -> BTreeMap<String, Sourced<T>> {
        let mut offers: BTreeMap<&String, Vec<(&Source, &T)>> = BTreeMap::new();
        for layer in self.layers {
            for (key, value) in values(layer) {
                offers.entry(key).or_default().push((&layer.from, value));
            }
        }
        let mut merged = BTreeMap::new();
        for (key, offers) in offers {
            let (from, first) = offers[0];
            merged.insert(key.clone(), from.gives(first.clone()));
            if offers.iter().any(|(_, value)| *value != first) {
                let values = offers.iter().map(|(from, value)| from.gives(value.to_string())).collect();
                self.conflicts.push(Conflict { pod_set: self.pod_set.to_owned(), field, key: key.clone(), values });
            }
        }
        merged
    }

    fn size(&mut self) -> Size {
        let requests = self.by_key(Field::Resources, |layer| &layer.resources.requests);
        let mut apart = Merge { conflicts: Vec::new(), ..*self };
        let limits = apart.by_key(Field::Resources, |layer| &layer.resources.limits);
        // A request and a limit that both differ are one mistake.
        let told: HashSet<_> =
            self.conflicts.iter().filter(|one| one.field == Field::Resources).map(|one| &one.key).collect();
        apart.conflicts.retain(|one| !told.contains(&one.key));
        let of_limit = |one: Conflict| Conflict { key: ResourceKey::Limit(&one.key).to_string(), ..one };
        self.conflicts.extend(apart.conflicts.into_iter().map(of_limit));
        Size { requests, limits }
    }

    fn union<T: Clone + Eq + Hash>(&self, items: impl Fn(&Contribution) -> &Vec<T>) -> Vec<Sourced<T>> {
        let mut seen = HashSet::new();
        let all = self.layers.iter().flat_map(|layer| items(layer).iter().map(move |one| (&layer.from, one)));
        all.filter(|(_, one)| seen.insert(*one)).map(|(from, one)| from.gives(one.clone())).collect()
    }
}
