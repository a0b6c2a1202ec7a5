//! The namespaces that a person can work in.

use berth_cluster::Bindings;
use berth_k8s::Namespace;
use berth_model::{
    access::Ability,
    cluster::{Me, NamespaceChoices},
    problem::Problem,
};
use futures::{StreamExt, TryStreamExt, stream};
use itertools::Either;

use crate::{ClusterHandle, Scope};

const MOST_LISTED: usize = 30;
/// Whatever the size of the cluster, one search asks about no more namespaces than this.
const MOST_REVIEWED: usize = 60;
const REVIEWS_AT_ONCE: usize = 8;
const USUAL: &str = "default";

impl ClusterHandle {
    /// Those whose names hold `search`. One that is named exactly is found even if no RoleBinding points to it.
    pub async fn namespaces(&self, search: &str) -> Result<NamespaceChoices, Problem> {
        let (search, sees_all) = (search.trim().to_lowercase(), self.can(Ability::Forecast, Scope::Cluster).await?);
        let snapshot = self.site().feed.snapshot().await?;
        let bound = if sees_all { None } else { self.bound_namespaces().await? };
        let mut candidates: Vec<_> = {
            let all = snapshot.within::<Namespace>("").map(|namespace| &namespace.metadata.name);
            let known = bound.as_ref().map_or(Either::Left(all), |names| Either::Right(names.iter()));
            let exact = snapshot.named::<Namespace>(&search).map(|_| &search);
            let others = known.filter(|name| name.contains(&search) && **name != search);
            exact.into_iter().chain(others).take(MOST_REVIEWED + 1).cloned().collect()
        };
        let is_cut = candidates.len() > MOST_REVIEWED;
        candidates.truncate(MOST_REVIEWED);
        let mut names = self.only_own(candidates, String::as_str).await?;
        let has_more = is_cut || names.len() > MOST_LISTED;
        names.truncate(MOST_LISTED);
        Ok(NamespaceChoices { names, has_more })
    }

    pub async fn me(&self) -> Result<Me, Problem> {
        let identity = self.identity()?;
        Ok(Me {
            user: (!identity.is_local()).then(|| identity.user().to_owned()),
            namespace: self.home_namespace().await,
        })
    }

    /// Where to start. If the person has no namespace, or the cluster cannot be read, the page there says so.
    pub async fn home_namespace(&self) -> String {
        let found = if self.can(Ability::Forecast, Scope::Namespace(USUAL)).await == Ok(false) {
            self.namespaces("").await.ok()
        } else {
            None
        };
        found.and_then(|found| found.names.into_iter().next()).unwrap_or_else(|| USUAL.to_owned())
    }

    /// This one if the caller can work in it here, and else their first.
    pub async fn namespace_like(&self, name: &str) -> String {
        let is_own = self.namespaces(name).await.is_ok_and(|found| found.names.first().is_some_and(|it| it == name));
        if is_own { name.to_owned() } else { self.home_namespace().await }
    }

    /// The items whose namespaces the caller may work in.
    async fn only_own<T: Send>(&self, items: Vec<T>, namespace: fn(&T) -> &str) -> Result<Vec<T>, Problem> {
        if self.can(Ability::Forecast, Scope::Cluster).await? {
            return Ok(items);
        }
        let mut reviews = Vec::new();
        for item in items {
            let name = namespace(&item).to_owned();
            reviews.push(async move {
                Ok::<_, Problem>(self.can(Ability::Forecast, Scope::Namespace(&name)).await?.then_some(item))
            });
        }
        let answers: Vec<Option<T>> = stream::iter(reviews).buffered(REVIEWS_AT_ONCE).try_collect().await?;
        Ok(answers.into_iter().flatten().collect())
    }

    async fn bound_namespaces(&self) -> Result<Option<Vec<String>>, Problem> {
        let bindings = self.site().answers.bindings.get_or_init(|| Bindings::watch(&self.site().api));
        Ok(bindings.namespaces_of(self.identity()?).await)
    }
}
