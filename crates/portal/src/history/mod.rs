//! The history of writes: making it, reading it, rolling an entry back and letting it expire.
//!
//! The empty namespace holds the entries of rules and declared pools, which have none.

mod recording;
mod retention;
mod rollback;

use berth_model::{
    access::Ability,
    history::{FilterForm, Page},
    problem::Problem,
};

pub(crate) use self::recording::{Evidence, Target};
pub(crate) use self::rollback::Undoing;
use crate::{Session, internal};

impl Session {
    pub async fn history(&self, namespace: &str, filter: &FilterForm) -> Result<Page, Problem> {
        self.require_history(namespace).await?;
        self.portal.store.history(namespace, &filter.parse()?).await.map_err(unreadable)
    }

    async fn require_history(&self, namespace: &str) -> Result<(), Problem> {
        self.require(if namespace.is_empty() { Ability::ReadRules } else { Ability::ReadHistory }, namespace).await
    }
}

pub(crate) fn unreadable(error: berth_store::Error) -> Problem {
    internal("The history cannot be read from the database", error)
}
