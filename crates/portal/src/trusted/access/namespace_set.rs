//! The namespaces that a page about the whole cluster may name.

use std::{collections::BTreeSet, sync::Arc};

use berth_model::{access::Ability, problem::Problem};
use berth_placement::snapshot::Snapshot;
use futures::future::try_join_all;

use crate::{ClusterHandle, NamespaceHandle, Scope};

#[derive(Clone)]
pub(crate) enum NamespaceSet {
    All,
    /// `is_cut` if the caller has more namespaces than were asked about.
    Only {
        names: BTreeSet<String>,
        is_cut: bool,
    },
}

impl NamespaceSet {
    pub fn has(&self, namespace: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only { names, .. } => names.contains(namespace),
        }
    }

    /// Equal only for sets of the same namespaces.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::All => vec!["*".to_owned()],
            Self::Only { names, .. } => names.iter().cloned().collect(),
        }
    }

    pub fn is_cut(&self) -> bool {
        matches!(self, Self::Only { is_cut: true, .. })
    }
}

impl NamespaceHandle {
    /// The snapshot, with all the namespaces whose pods the caller may read.
    pub(crate) async fn readable_pods(&self) -> Result<(Arc<Snapshot>, NamespaceSet), Problem> {
        let readable = self.wherever(Ability::ReadPods).await?;
        Ok((self.cluster.site().feed.snapshot().await?, readable))
    }

    /// Where the caller has an ability. This namespace is always asked about.
    pub(crate) async fn wherever(&self, ability: Ability) -> Result<NamespaceSet, Problem> {
        self.cluster.wherever(ability, Some(self.name.clone())).await
    }
}

impl ClusterHandle {
    /// The snapshot, with the namespaces of `scope` whose pods the caller may read. It fails if there is none.
    pub(crate) async fn readable_pods(&self, scope: Scope<&str>) -> Result<(Arc<Snapshot>, NamespaceSet), Problem> {
        let readable = self.within(Ability::ReadPods, scope).await?;
        Ok((self.site().feed.snapshot().await?, readable))
    }

    /// The namespaces of `scope` in which the caller has an ability. It fails if there is none.
    pub(in crate::trusted) async fn within(
        &self,
        ability: Ability,
        scope: Scope<&str>,
    ) -> Result<NamespaceSet, Problem> {
        let Scope::Namespace(name) = scope else {
            let own = self.wherever(ability, None).await?;
            if matches!(&own, NamespaceSet::Only { names, .. } if names.is_empty()) {
                self.require(ability, scope).await?;
            }
            return Ok(own);
        };
        self.require(ability, scope).await?;
        Ok(NamespaceSet::Only { names: [name.to_owned()].into(), is_cut: false })
    }

    async fn wherever(&self, ability: Ability, also: Option<String>) -> Result<NamespaceSet, Problem> {
        if self.can(ability, Scope::Cluster).await? {
            return Ok(NamespaceSet::All);
        }
        let own = self.namespaces("").await?;
        let review =
            async |name: String| Ok::<_, Problem>(self.can(ability, Scope::Namespace(&name)).await?.then_some(name));
        let reviews: Vec<_> = own.names.into_iter().chain(also).map(review).collect();
        let names = try_join_all(reviews).await?.into_iter().flatten().collect();
        Ok(NamespaceSet::Only { names, is_cut: own.has_more })
    }
}
