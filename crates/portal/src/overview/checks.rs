//! The jobs that one of Kueue's admission checks has refused.

use berth_k8s::{Kind, Resource, kueue::LocalQueue};
use berth_model::{overview::Concern, paging::Sample, problem::Problem};
use berth_placement::snapshot::Snapshot;
use berth_workloads::kueue::refusal;
use futures::future::try_join_all;
use itertools::Itertools;

use crate::{ClusterHandle, Scope, trusted::NamespaceSet};

impl ClusterHandle {
    /// Read as the caller, a page for each namespace or one for all. Also says what was left out.
    pub(super) async fn refused_jobs(
        &self,
        snapshot: &Snapshot,
        visible: &NamespaceSet,
    ) -> (Sample<Concern>, Option<String>) {
        let queued = snapshot.every::<LocalQueue>().map(|queue| queue.metadata.namespace.as_str());
        let mut scopes = queued.filter(|namespace| visible.has(namespace)).dedup().map(Scope::Namespace).collect_vec();
        match (visible, scopes.len()) {
            (_, 0) => return (Sample::default(), None),
            (NamespaceSet::All, 2..) => scopes = vec![Scope::Cluster],
            _ => {}
        }
        match self.first_pages(scopes).await {
            Ok(pages) => {
                let is_cut = pages.iter().any(|(_, has_more)| *has_more);
                let cut = "Kueue has more workloads than were searched for refusals. \
                           The Queues page reads all of a namespace's.";
                (pages.into_iter().flat_map(|(refused, _)| refused).collect(), is_cut.then(|| cut.to_owned()))
            }
            Err(problem) => {
                (Sample::default(), Some(format!("Kueue's workloads were not searched for refusals. {problem}")))
            }
        }
    }

    async fn first_pages(&self, scopes: Vec<Scope<&str>>) -> Result<Vec<(Vec<Concern>, bool)>, Problem> {
        let resource = self.api().served(Kind::Workload.resource()).await?;
        let reads: Vec<_> = scopes.into_iter().map(|scope| self.first_page(&resource, scope)).collect();
        try_join_all(reads).await
    }

    async fn first_page(&self, resource: &Resource, scope: Scope<&str>) -> Result<(Vec<Concern>, bool), Problem> {
        let mut pages = self.api().pages(resource, scope, None)?;
        let objects = pages.next().await?.unwrap_or_default();
        let refused = objects.into_iter().filter_map(|object| refusal(&berth_k8s::read(object).ok()?));
        Ok((refused.collect(), pages.has_more()))
    }
}
