//! Undoing one write. It is a write like any other: made as the caller, and recorded.

use berth_model::{history::Restorable, pool::Declaration, problem::Problem, rule::Rule};

use super::unreadable;
use crate::Session;

/// Whether a rollback may replace later changes, or delete a template that is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Insistence {
    IfUntouched,
    Regardless,
}

impl Insistence {
    /// `found` is the object now, and `left` what the write made of it.
    pub(crate) fn check<T: PartialEq>(self, found: &T, left: &T, object: String) -> Result<(), Problem> {
        if found == left || self == Self::Regardless { Ok(()) } else { Err(Problem::Changed(object)) }
    }
}

impl Session {
    /// Puts a template, policy, rule or pool back as it was before the entry `id` of this namespace.
    pub async fn roll_back(&self, namespace: &str, id: i64, insistence: Insistence) -> Result<(), Problem> {
        self.require_history(namespace).await?;
        let entry = self.portal.store.entry(namespace, id).await.map_err(unreadable)?;
        let entry = entry.ok_or_else(|| Problem::NotFound(format!("Entry {id} of this history")))?;
        let (kind, versions) = entry.restorable().ok_or_else(|| {
            Problem::Rejected(
                "Only a change that was made to a template, policy, rule or pool can be rolled back.".to_owned(),
            )
        })?;
        let (session, name) = (Self { rolls_back: Some(id), ..self.clone() }, &entry.write.name);
        match kind {
            Restorable::Template => Box::pin(session.roll_back_template(namespace, name, versions, insistence)).await,
            Restorable::Policy => Box::pin(session.roll_back_policy(namespace, versions, insistence)).await,
            Restorable::Rule => Box::pin(session.roll_back_spec::<Rule>(name, versions, insistence)).await,
            Restorable::Pool => Box::pin(session.roll_back_spec::<Declaration>(name, versions, insistence)).await,
        }
    }
}
