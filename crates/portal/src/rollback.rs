//! Undoing one write. It is a write like any other: planned, made as the caller, and recorded.

use berth_model::{
    consent::Consent,
    history::{Entry, Restorable},
    plan::{Consequence, ConsequenceCode, Effect, Plan},
    pool::Declaration,
    problem::Problem,
    rule::Rule,
};

use crate::{
    ClusterHandle, Scope,
    plan::{Planned, Setting},
};

/// A setting as it was before an entry.
pub(crate) struct Undoing {
    pub setting: Setting,
    /// What a sentence calls the setting.
    pub subject: String,
    /// Whether the setting is still as that entry left it.
    pub is_untouched: bool,
}

impl ClusterHandle {
    /// Puts a template, policy, rule or pool back as it was before the entry `id` of the history of `scope`.
    pub async fn roll_back(&self, scope: Scope<&str>, id: i64, consent: &Consent) -> Result<Plan, Problem> {
        self.rolling_back(id).write(consent, || self.plan_rollback(scope, id)).await
    }

    async fn plan_rollback(&self, scope: Scope<&str>, id: i64) -> Result<Planned, Problem> {
        let entry = self.history_reader(scope).await?.entry(id).await?;
        let namespace = self.namespace(&entry.write.namespace);
        let ((kind, versions), name) = (entry.restorable().ok_or_else(|| why_not(&entry))?, &entry.write.name);
        let Undoing { mut setting, subject, is_untouched } = match kind {
            Restorable::Template => Box::pin(namespace.undo_template(name, versions)).await,
            Restorable::Policy => Box::pin(namespace.undo_policy(versions)).await,
            Restorable::Rule => Box::pin(self.undo_spec::<Rule>(name, versions)).await,
            Restorable::Pool => Box::pin(self.undo_spec::<Declaration>(name, versions)).await,
        }?;
        if setting.effect() == Effect::Unchanged {
            return Err(Problem::Inapplicable(format!("{subject} is already as it was before that write.")));
        }
        if !is_untouched {
            let message = format!("{subject} has changed since. Rolling back undoes that too.");
            let undone = Consequence { names: vec![subject], ..ConsequenceCode::LaterChangeUndone.says(message) };
            setting.consequences.insert(0, undone);
        }
        if let Some((wanted, metadata)) = setting.wanted.as_mut().zip(versions.metadata.as_ref()) {
            json_patch::merge(wanted, &serde_json::json!({ "metadata": metadata }));
        }
        self.plan_settings([setting])
    }
}

fn why_not(entry: &Entry) -> Problem {
    match entry.rolled_back_by {
        Some(later) => Problem::Inapplicable(format!("Entry {} was already rolled back, by entry {later}.", entry.id)),
        None => Problem::Rejected(
            "Only a change that was made to a template, policy, rule or pool can be rolled back.".to_owned(),
        ),
    }
}
