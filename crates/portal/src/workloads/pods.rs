//! One pod, whoever launched it. What the snapshot does not hold is read as the caller.

use berth_k8s::Kind;
use berth_kuberay::Events;
use berth_model::{
    launch::WorkloadPreview,
    problem::Problem,
    workload::{Event, Log, LogQuery, PodDetail},
};
use berth_workloads::{
    running::{self, events},
    why,
};
use futures::{StreamExt, stream};

use crate::{PodReader, compute, previews, trusted::SIMULATED};

pub(super) const MOST_EVENTS: usize = 100;
const MOST_FOUND: usize = 16;
const MOST_LOG_BYTES: u32 = 2 << 20;
const READS_AT_ONCE: usize = 8;

impl PodReader {
    pub async fn pod(&self, name: &str) -> Result<PodDetail, Problem> {
        let pod = self.api().get(Kind::Pod.resource(), self.scope(), name).await?;
        Ok(running::pod_detail(&pod, &*self.snapshot().await?))
    }

    /// Those of these pods that can be read: one may be gone by now.
    pub async fn pods(&self, names: Vec<String>) -> Vec<PodDetail> {
        let reads: Vec<_> = names.iter().map(|name| self.pod(name)).collect();
        let pods: Vec<_> = stream::iter(reads).buffered(READS_AT_ONCE).collect().await;
        pods.into_iter().flatten().collect()
    }

    /// The first few names that pass a test.
    pub async fn pod_names(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>, Problem> {
        let snapshot = self.snapshot().await?;
        let names = snapshot.pods.within(self.name()).map(|(name, _)| name).filter(|name| is_wanted(name));
        Ok(names.take(MOST_FOUND).map(str::to_owned).collect())
    }

    /// The forecast of [`why`](Self::why) with its map. `None` if the pod is not waiting for a node.
    pub async fn preview_waiting(&self, name: &str) -> Result<Option<WorkloadPreview>, Problem> {
        let (snapshot, namespace, name) = (self.member().await?.snapshot().await?, self.name.clone(), name.to_owned());
        let preview =
            move || Ok(why::waiting(&namespace, &name, &snapshot)?.map(|pod| previews::of_workload(&pod, &snapshot)));
        let mut preview = compute(preview).await?;
        if let Some(preview) = &mut preview {
            self.cluster.reveal(&mut preview.forecast).await;
        }
        Ok(preview)
    }

    /// The newest first.
    pub async fn pod_events(&self, name: &str) -> Result<Vec<Event>, Problem> {
        let about = [("regarding.kind", "Pod"), ("regarding.name", name)];
        let (pod, found) = tokio::try_join!(
            self.api().get(Kind::Pod.resource(), self.scope(), name),
            self.api().list_where(Events::RESOURCE, self.scope(), &about)
        )?;
        Ok(events::about(&found, |subject| !events::is_namesake(subject, &pod)).take(MOST_EVENTS).collect())
    }

    pub async fn log(&self, name: &str, query: &LogQuery) -> Result<Log, Problem> {
        let pod = self.pod(name).await?;
        if query.lines.is_some_and(|lines| !(1..=LogQuery::MOST_LINES).contains(&lines)) {
            return Err(Problem::at("lines", format!("Use a number from 1 to {}.", LogQuery::MOST_LINES)));
        }
        let query = LogQuery { container: container_of(&pod, &query.container)?, ..query.clone() };
        if pod.summary.node.is_none() {
            return Ok(Log::NotStarted);
        }
        if self.is_simulated(&pod).await? {
            return Ok(Log::Simulated);
        }
        let bytes = self.api().log(self.name(), name, &query, MOST_LOG_BYTES).await?;
        Ok(running::readable_log(&bytes, bytes.len() >= MOST_LOG_BYTES as usize))
    }

    pub(super) async fn is_simulated(&self, pod: &PodDetail) -> Result<bool, Problem> {
        let nodes = &self.snapshot().await?.nodes;
        Ok(pod.summary.node.as_ref().is_some_and(|node| nodes.has_label(node, SIMULATED)))
    }
}

/// The one of this name, or without a name the first.
pub(super) fn container_of(pod: &PodDetail, name: &str) -> Result<String, Problem> {
    let found = pod.containers.iter().find(|one| name.is_empty() || one.name == name).map(|one| one.name.clone());
    found.ok_or_else(|| Problem::at("container", format!("Pod {} has no such container.", pod.summary.name)))
}
