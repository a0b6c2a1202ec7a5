//! Why a pod is waiting.

use std::sync::Arc;

use berth_cluster::Api;
use berth_k8s::Kind;
use berth_kuberay::Events;
use berth_model::{
    problem::Problem,
    workload::{PodState, Why},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::why;

use crate::{PodReader, Scope, compute};

impl PodReader {
    pub async fn why(&self, pod: &str) -> Result<Why, Problem> {
        let mut why = why_with(self.api(), self.member().await?.snapshot().await?, self.name(), pod).await?;
        if let PodState::Waiting(forecast) = &mut why.state {
            self.cluster.reveal_victims(forecast).await;
        }
        Ok(why)
    }
}

/// [`PodReader::why`] for a caller who has a snapshot of their own. The events are read with the rights of `api`.
pub async fn why_with(api: &Api, snapshot: Arc<Snapshot>, namespace: &str, pod: &str) -> Result<Why, Problem> {
    let about = [("regarding.kind", "Pod"), ("regarding.name", pod)];
    let (events, stored) = futures::join!(
        api.list_where(Events::RESOURCE, Scope::Namespace(namespace), &about),
        api.get(Kind::Pod.resource(), Scope::Namespace(namespace), pod)
    );
    let objects = events.map(|events| events.into_iter().chain(stored.ok()).collect());
    let (namespace, pod) = (namespace.to_owned(), pod.to_owned());
    compute(move || why::why(&namespace, &pod, &snapshot, objects)).await
}
