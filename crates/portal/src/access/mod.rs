//! Who may see what Berth has cached or stored. Writes need none of this: they are made as the caller.

mod namespaces;
mod rights;
mod scope;
mod sign_in;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use berth_cluster::{Bindings, Identity, IdentityKey};
use berth_model::{
    access::{Ability, Denial},
    problem::Problem,
};
use futures::future::try_join_all;
use moka::future::Cache;

use self::rights::Need;
pub(crate) use self::scope::Scope;
use crate::Session;

/// How long a right, or a token, can outlive its withdrawal.
const REMEMBERED_FOR: Duration = Duration::from_secs(10);
const MOST_REMEMBERED: u64 = 50_000;

/// The API server's recent answers.
pub(crate) struct Answers {
    abilities: Cache<(IdentityKey, Ability, String), bool>,
    tokens: Cache<IdentityKey, Identity>,
    /// Watched from the moment that someone's namespaces are first looked for.
    bindings: OnceLock<Bindings>,
}

impl Default for Answers {
    fn default() -> Self {
        Self {
            abilities: Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build(),
            tokens: Cache::builder().max_capacity(MOST_REMEMBERED).time_to_live(REMEMBERED_FOR).build(),
            bindings: OnceLock::new(),
        }
    }
}

impl Session {
    pub(crate) fn identity(&self) -> Result<&Identity, Problem> {
        self.identity.as_deref().ok_or_else(Problem::signed_out)
    }

    /// An empty `namespace` means all of them.
    pub(crate) async fn require(&self, ability: Ability, namespace: &str) -> Result<(), Problem> {
        if self.can(ability, namespace).await? {
            Ok(())
        } else {
            Err(Problem::Forbidden(rights::denial(ability, namespace)))
        }
    }

    pub(crate) async fn can(&self, ability: Ability, namespace: &str) -> Result<bool, Problem> {
        let identity = self.identity()?;
        // Berth's caches hold nothing that its own credentials could not read.
        if identity.is_local() {
            return Ok(true);
        }
        // Longer than any namespace's name, and not worth remembering.
        if namespace.len() > 63 {
            return Ok(false);
        }
        let key = (identity.key(), ability, namespace.to_owned());
        self.portal
            .answers
            .abilities
            .try_get_with(key, Box::pin(self.review(ability, namespace)))
            .await
            .map_err(Arc::unwrap_or_clone)
    }

    /// The controls that a page should switch off.
    pub(crate) async fn denials(&self, namespace: &str) -> Result<Vec<Denial>, Problem> {
        let answers = try_join_all(Ability::WRITES.map(|ability| self.can(ability, namespace))).await?;
        let denied = Ability::WRITES.into_iter().zip(answers).filter(|(_, can)| !can);
        Ok(denied.map(|(ability, _)| Denial { ability, reason: rights::denial(ability, namespace) }).collect())
    }

    async fn review(&self, ability: Ability, namespace: &str) -> Result<bool, Problem> {
        let (need, rights) = rights::of(ability, namespace);
        let decisive = need == Need::Any;
        for right in rights {
            if self.api().may(right).await? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }
}
