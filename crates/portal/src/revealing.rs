//! What a workload would evict or waits for is named only to a caller who may list its pods.

use std::collections::BTreeSet;

use berth_model::{access::Ability, forecast::Forecast};

use crate::{ClusterHandle, Scope, trusted::NamespaceSet};

/// Each takes a review of the caller's rights. Those in further namespaces are only counted.
const MOST_NAMESPACES: usize = 16;

impl ClusterHandle {
    pub(crate) async fn reveal(&self, forecast: &mut Forecast) {
        let listable = self.listable(forecast.hidden_namespaces().map(str::to_owned).collect()).await;
        forecast.reveal(|namespace| listable.has(namespace));
    }

    /// Those among some namespaces whose pods the caller may list.
    pub(crate) async fn listable(&self, among: BTreeSet<String>) -> NamespaceSet {
        if !among.is_empty() && self.can(Ability::ReadPods, Scope::Cluster).await == Ok(true) {
            return NamespaceSet::All;
        }
        let mut names = BTreeSet::new();
        for namespace in among.into_iter().take(MOST_NAMESPACES) {
            if self.can(Ability::ReadPods, Scope::Namespace(&namespace)).await == Ok(true) {
                names.insert(namespace);
            }
        }
        NamespaceSet::Only { names, is_cut: false }
    }
}
