//! Finding the Secrets and ConfigMaps that a file's pods name and the cluster lacks.

use std::time::Duration;

use berth_cluster::Mode;
use berth_k8s::Kind;
use berth_model::problem::Problem;
use berth_workloads::{
    batch::{Batch, Reference},
    companions::SECRETS,
};
use futures::future::join_all;
use serde_json::json;
use tokio::time::timeout;

use crate::{ClusterHandle, Scope};

const MOST_CHECKED: usize = 32;
/// A cluster that does not answer still gets its stale forecast.
const PATIENCE: Duration = Duration::from_secs(3);

impl ClusterHandle {
    /// Says nothing of one that the caller has no way to ask for.
    pub(crate) async fn note_missing_references(&self, batch: &mut Batch) {
        let mut references = batch.references();
        references.truncate(MOST_CHECKED);
        let answers = join_all(references.iter().map(|reference| timeout(PATIENCE, self.lacks(reference)))).await;
        let missing = references.into_iter().zip(answers).filter(|(_, lacks)| *lacks == Ok(true));
        batch.note_missing(&missing.map(|(reference, _)| reference).collect::<Vec<_>>());
    }

    async fn lacks(&self, Reference { is_secret, namespace, name, .. }: &Reference) -> bool {
        if *is_secret {
            // A dry run tells whether the name is free, and reads nothing.
            let namesake =
                json!({ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": name, "namespace": namespace } });
            return self.api().create(SECRETS, &namesake, Mode::DryRun).await.is_ok();
        }
        let found = self.api().get(Kind::ConfigMap.resource(), Scope::Namespace(namespace), name).await;
        // Every namespace gets this one, a moment after it is made.
        matches!(found, Err(Problem::NotFound(_))) && name != "kube-root-ca.crt"
    }
}
