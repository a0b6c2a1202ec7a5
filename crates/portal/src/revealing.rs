//! The pods that a workload would evict are named only to a caller who may list them.

use std::collections::BTreeSet;

use berth_model::forecast::Forecast;

use crate::ClusterHandle;

/// Each takes a review of the caller's rights. Those in further namespaces are only counted.
const MOST_NAMESPACES: usize = 16;

impl ClusterHandle {
    pub(crate) async fn reveal_victims(&self, forecast: &mut Forecast) {
        let namespaces: BTreeSet<_> = forecast.victims.namespaces().map(str::to_owned).collect();
        for namespace in namespaces.into_iter().take(MOST_NAMESPACES) {
            if self.namespace(&namespace).pod_reader().await.is_ok() {
                forecast.victims.reveal(|own| own == namespace);
            }
        }
    }
}
