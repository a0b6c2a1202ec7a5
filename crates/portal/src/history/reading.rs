//! Reading a history. A namespace has only its own entries, and none of an earlier namespace of its name.

use berth_model::{
    access::Ability,
    history::{Entry, FilterForm, Page, Restorable},
    problem::Problem,
};
use berth_store::Scope;
use berth_workloads::kinds;

use crate::{Session, internal};

impl Session {
    pub async fn history(&self, namespace: &str, filter: &FilterForm) -> Result<Page, Problem> {
        self.require_history(namespace).await?;
        let mut filter = filter.parse()?;
        if let Some(kind) = &mut filter.kind {
            // Whoever asks for Jobs does not mean RayJobs.
            let mut known =
                kinds::ALL.map(|one| one.resource().kind).into_iter().chain(Restorable::ALL.map(Restorable::kind));
            kind.is_whole = known.any(|known| known.eq_ignore_ascii_case(&kind.text));
        }
        let scope = match self.portal.scope_of(namespace).await {
            // What is left of namespaces that are gone is for those who may read every history.
            Ok(Scope::Name(_)) if !self.can(Ability::ReadHistory, "").await? => return Ok(Page::default()),
            // The database is this person's own, and tells what was written before the cluster went away.
            Err(_) if self.identity()?.is_local() => Scope::Name(namespace.to_owned()),
            scope => scope?,
        };
        self.portal.store.history(&scope, &filter).await.map_err(unreadable)
    }

    pub(crate) async fn history_entry(&self, namespace: &str, id: i64) -> Result<Entry, Problem> {
        self.require_history(namespace).await?;
        let entry = match self.portal.scope_of(namespace).await? {
            Scope::Name(_) => None,
            scope => self.portal.store.entry(&scope, id).await.map_err(unreadable)?,
        };
        entry.ok_or_else(|| Problem::NotFound(format!("Entry {id} of this history")))
    }

    /// The latest writes to an object that succeeded, the newest first. It is for the caller to check any right.
    pub(crate) async fn writes_to(&self, namespace: &str, kind: &str, name: &str) -> Result<Vec<Entry>, Problem> {
        match self.portal.scope_of(namespace).await? {
            Scope::Name(_) => Ok(Vec::new()),
            scope => self.portal.store.writes_to(&scope, kind, name).await.map_err(unreadable),
        }
    }

    async fn require_history(&self, namespace: &str) -> Result<(), Problem> {
        self.require(if namespace.is_empty() { Ability::ReadRules } else { Ability::ReadHistory }, namespace).await
    }
}

fn unreadable(error: berth_store::Error) -> Problem {
    internal("The history cannot be read from the database", error)
}
