//! The workloads of a namespace, from watches. A caller gets those of the kinds that they could list themselves.

use std::sync::{Arc, OnceLock};

use berth_cluster::{Mirror, Scope};
use berth_model::problem::Problem;
use berth_workloads::{
    kinds::{self, Audience, KindSpec, pod::POD},
    listed::Listed,
};
use serde_json::Value;

use super::ClusterHandle;

const MOST_PODS_FETCHED: usize = 50;

/// One for each of [`kinds::ALL`], watched from the moment that someone first lists it.
#[derive(Default)]
pub(super) struct Mirrors([OnceLock<Mirror<Arc<Listed>>>; kinds::COUNT]);

impl ClusterHandle {
    /// Those that no other workload made.
    pub(crate) async fn stored_workloads(&self, scope: Scope<&str>) -> Result<Vec<Arc<Listed>>, Problem> {
        let mirrors = kinds::ALL.into_iter().zip(&self.portal().mirrors.0);
        // Boxed, because these futures would take most of a debug build's stack.
        let lists: Vec<_> = mirrors.map(|(kind, mirror)| Box::pin(self.of_kind(kind, mirror, scope))).collect();
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for list in futures::future::join_all(lists).await {
            match list {
                Ok(listed) => found.extend(listed),
                Err(fault @ (Problem::NotInstalled(_) | Problem::Forbidden(_))) => faults.push(fault),
                Err(problem) => return Err(problem),
            }
        }
        // One kind that is missing or denied does not hide the others.
        if let (kinds::COUNT, Some(fault)) = (faults.len(), faults.pop()) {
            return Err(fault);
        }
        Ok(found)
    }

    async fn of_kind(
        &self,
        kind: &'static KindSpec,
        mirror: &OnceLock<Mirror<Arc<Listed>>>,
        scope: Scope<&str>,
    ) -> Result<Vec<Arc<Listed>>, Problem> {
        self.require_listing(kind.resource, scope).await?;
        let reduce = move |stored| Listed::of(kind, stored).map(Arc::new);
        let stored = match kind.audience {
            _ if kind == &POD => self.bare_pods(scope).await?,
            // These may hold credentials, which Berth's own account has no right to read.
            Audience::Admins => self.api().list(kind.resource, scope, None).await?,
            Audience::Users => {
                let mirror = mirror.get_or_init(|| Mirror::watch(&self.portal().api, kind.resource, reduce));
                match mirror.within(scope).await {
                    settled @ (Ok(_) | Err(Problem::NotInstalled(_))) => return settled,
                    // The watch is broken, or Berth runs with a kubeconfig for only some namespaces.
                    Err(_) => self.api().list(kind.resource, scope, None).await?,
                }
            }
        };
        Ok(stored.into_iter().filter_map(reduce).collect())
    }

    /// Pods are by far the longest list, and seldom is one a workload of its own. So the snapshot tells which to fetch,
    /// and they are read as the caller.
    async fn bare_pods(&self, scope: Scope<&str>) -> Result<Vec<Value>, Problem> {
        let (snapshot, resource) = (self.portal().feed.snapshot().await?, POD.resource);
        let mut bare = Vec::new();
        for home in snapshot.pods.namespaces().filter(|home| scope.contains(home)) {
            bare.extend(
                snapshot.pods.within(home).filter(|(_, pod)| pod.controller.is_none()).map(|(name, _)| (home, name)),
            );
        }
        if bare.len() > MOST_PODS_FETCHED {
            let pods = self.api().list(resource, scope, None).await?;
            return Ok(pods.into_iter().filter(|pod| kinds::owner(pod).is_none()).collect());
        }
        let fetches: Vec<_> =
            bare.into_iter().map(|(home, name)| self.api().get(resource, Scope::Namespace(home), name)).collect();
        let fetched = futures::future::join_all(fetches).await;
        fetched.into_iter().filter(|pod| !matches!(pod, Err(Problem::NotFound(_)))).collect()
    }
}
