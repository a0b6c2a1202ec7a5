//! The workloads of a namespace, from watches. A caller gets those of the kinds that they could list themselves.

use std::sync::Arc;

use berth_cluster::Scope;
use berth_k8s::Resource;
use berth_model::problem::Problem;
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    kinds::{self, KindSpec},
    listed::Listed,
};

use super::{ClusterHandle, NamespaceSet};

impl ClusterHandle {
    /// Those that the cluster may have. Which they are is no secret.
    pub(crate) fn kinds(&self) -> Vec<KindSpec> {
        self.site().feed.kinds()
    }

    pub(crate) async fn kind_named(&self, kind: &str) -> Option<KindSpec> {
        // One of Berth's own is found while there is no snapshot, too.
        match kinds::named(kind, &Snapshot::default()) {
            None => kinds::named(kind, &*self.site().feed.snapshot().await.ok()?),
            own => own,
        }
    }

    /// It takes a request only for a kind that may be served in an older version.
    pub(crate) async fn served(&self, resource: &Resource) -> Result<Resource, Problem> {
        if resource.older().is_some() { self.api().served(resource).await } else { Ok(resource.clone()) }
    }

    /// One namespace in which the caller may list no kind does not hide the others.
    pub(crate) async fn workloads_among(&self, namespaces: &NamespaceSet) -> Result<Vec<Arc<Listed>>, Problem> {
        let NamespaceSet::Only { names, .. } = namespaces else { return self.stored_workloads(Scope::Cluster).await };
        let mut found = Vec::new();
        for name in names {
            match self.stored_workloads(Scope::Namespace(name)).await {
                Err(Problem::Forbidden(_)) if names.len() > 1 => {}
                listed => found.extend(listed?),
            }
        }
        Ok(found)
    }

    /// Those of every namespace that Berth's own watches hold, whoever may see them. They may only be counted.
    pub(crate) async fn workloads_to_count(&self) -> Vec<Arc<Listed>> {
        let kinds = self.kinds();
        let lists: Vec<_> =
            kinds.iter().map(|kind| Box::pin(self.site().feed.workloads(kind, Scope::Cluster))).collect();
        futures::future::join_all(lists).await.into_iter().flatten().flatten().collect()
    }

    /// Those that no other workload made.
    pub(crate) async fn stored_workloads(&self, scope: Scope<&str>) -> Result<Vec<Arc<Listed>>, Problem> {
        let (kinds, snapshot) = (self.kinds(), self.site().feed.latest().unwrap_or_default());
        // Boxed, because these futures would take most of a debug build's stack.
        let lists: Vec<_> = kinds.iter().map(|kind| Box::pin(self.of_kind(kind, scope))).collect();
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for list in futures::future::join_all(lists).await {
            match list {
                Ok(listed) => found.extend(listed.into_iter().filter(|one| one.stands_alone(&snapshot))),
                Err(fault @ (Problem::NotInstalled(_) | Problem::Forbidden(_))) => faults.push(fault),
                Err(problem) => return Err(problem),
            }
        }
        // One kind that is missing or denied does not hide the others.
        let is_each_at_fault = faults.len() == kinds.len();
        faults.into_iter().next().filter(|_| is_each_at_fault).map_or(Ok(found), Err)
    }

    async fn of_kind(&self, kind: &KindSpec, scope: Scope<&str>) -> Result<Vec<Arc<Listed>>, Problem> {
        self.require_verb("list", kind.resource(), scope).await?;
        if let settled @ (Ok(_) | Err(Problem::NotInstalled(_))) = self.site().feed.workloads(kind, scope).await {
            return settled;
        }
        // The watch is broken, or Berth's own account may not read the kind, as with one that holds credentials.
        let (mut pages, mut found) = (self.api().pages(&self.served(kind.resource()).await?, scope, None)?, Vec::new());
        while let Some(page) = pages.next().await? {
            found.extend(page.into_iter().filter_map(|stored| Listed::of(kind, stored)).map(Arc::new));
        }
        Ok(found)
    }
}
