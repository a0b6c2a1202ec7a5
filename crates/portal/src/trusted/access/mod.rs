//! Who may see what Berth has cached or stored. Writes need none of this: they are made as the caller.

mod namespace_set;
mod namespaces;
mod rights;

mod sign_in;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use berth_cluster::{Bindings, Identity, IdentityKey};
use berth_k8s::Resource;
use berth_model::{
    access::{Ability, Denial},
    problem::Problem,
};
use futures::future::{join_all, try_join_all};
use moka::future::Cache;

pub(crate) use self::namespace_set::NamespaceSet;
use self::rights::Need;
use crate::{ClusterHandle, NamespaceHandle, Scope};

/// How long a right, or a token, can outlive its withdrawal.
const REMEMBERED_FOR: Duration = Duration::from_secs(10);
const MOST_REMEMBERED: u64 = 50_000;

/// The API server's recent answers.
pub(super) struct Answers {
    abilities: Cache<(IdentityKey, Ability, Scope<String>), bool>,
    on_kinds: Cache<(IdentityKey, &'static str, Resource, Scope<String>), bool>,
    tokens: Cache<IdentityKey, Identity>,
    /// By a person's name on the first cluster: their name on this one, if they had any rights. It is for when this
    /// cluster cannot be asked.
    pub standings: Cache<String, Option<String>>,
    /// Watched from the moment that someone's namespaces are first looked for.
    bindings: OnceLock<Bindings>,
}

impl Default for Answers {
    fn default() -> Self {
        Self {
            abilities: Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build(),
            on_kinds: Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build(),
            tokens: Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build(),
            standings: Cache::builder().max_capacity(MOST_REMEMBERED).time_to_idle(Duration::from_hours(24)).build(),
            bindings: OnceLock::new(),
        }
    }
}

impl ClusterHandle {
    pub(super) async fn require(&self, ability: Ability, scope: Scope<&str>) -> Result<(), Problem> {
        if self.can(ability, scope).await? { Ok(()) } else { Err(Problem::Forbidden(rights::denial(ability, scope))) }
    }

    pub(crate) async fn can(&self, ability: Ability, scope: Scope<&str>) -> Result<bool, Problem> {
        let identity = self.identity()?;
        // Berth's caches hold nothing that its own credentials could not read.
        if identity.is_local() {
            return Ok(true);
        }
        // No namespace has such a name, and it is not worth remembering.
        if matches!(scope, Scope::Namespace(name) if !(1..=63).contains(&name.len())) {
            return Ok(false);
        }
        let key = (identity.key(), ability, scope.into_owned());
        self.site()
            .answers
            .abilities
            .try_get_with(key, Box::pin(self.review(ability, scope)))
            .await
            .map_err(Arc::unwrap_or_clone)
    }

    pub(crate) async fn require_verb(
        &self,
        verb: &'static str,
        resource: &Resource,
        scope: Scope<&str>,
    ) -> Result<(), Problem> {
        let identity = self.identity()?;
        if identity.is_local() {
            return Ok(());
        }
        let (key, right) =
            ((identity.key(), verb, resource.clone(), scope.into_owned()), rights::on(verb, resource, scope));
        let answer = self.site().answers.on_kinds.try_get_with(key, Box::pin(self.api().may(right))).await;
        answer
            .map_err(Arc::unwrap_or_clone)?
            .then_some(())
            .ok_or_else(|| Problem::Forbidden(format!("You may not {right}.")))
    }

    /// The links that a page should leave out, and the controls that it should switch off.
    pub(super) async fn denials(&self, scope: Scope<&str>) -> Result<Vec<Denial>, Problem> {
        let answers = try_join_all(Ability::ALL.map(|ability| self.can(ability, scope))).await?;
        let denied = Ability::ALL.into_iter().zip(answers).filter(|(_, can)| !can);
        Ok(denied.map(|(ability, _)| Denial { ability, reason: rights::denial(ability, scope) }).collect())
    }

    async fn review(&self, ability: Ability, scope: Scope<&str>) -> Result<bool, Problem> {
        let kinds = self.kinds();
        let (need, rights) = rights::of(ability, scope, &kinds);
        let decisive = need == Need::Any;
        for right in rights {
            if self.api().may(right).await? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }
}

impl NamespaceHandle {
    /// What the caller may not do with workloads of one kind, though they may with others.
    pub async fn denials_for(&self, kind: &str) -> Vec<Denial> {
        let Some(kind) = self.cluster.kind_named(kind).await else { return Vec::new() };
        let ask = async |(ability, verb)| match self.cluster.require_verb(verb, kind.resource(), self.scope()).await {
            Err(Problem::Forbidden(reason)) => Some(Denial { ability, reason }),
            _ => None,
        };
        let verbs = [(Ability::Launch, "create"), (Ability::Scale, "patch"), (Ability::DeleteWorkloads, "delete")];
        join_all(verbs.map(ask)).await.into_iter().flatten().collect()
    }
}
