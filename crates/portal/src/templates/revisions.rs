//! The states that a template has been in, as far as the history knows.

use berth_model::{
    StringMap,
    consent::Consent,
    history::{Entry, Versions},
    plan::Plan,
    problem::Problem,
    template::Revision,
};
use berth_workloads::{diff, revision};
use itertools::Itertools;

use super::{Fetched, KIND, TEMPLATES, is_template};
use crate::{NamespaceHandle, rollback::Undoing};

/// A template's data, with the write that made it.
type State = (StringMap, Option<Entry>);

impl NamespaceHandle {
    /// From the newest to the oldest. A deleted template still has its revisions.
    pub async fn template_revisions(&self, name: &str) -> Result<Vec<Revision>, Problem> {
        let (stored, mut states) = self.fetch_with_states(name).await?;
        let current = stored.map(|fetched| fetched.config_map.data);
        if states.first().map(|(data, _)| data) != current.as_ref() {
            states.splice(..0, current.clone().map(|data| (data, None)));
        }
        let revisions = states.into_iter().unique_by(|(data, _)| data.clone()).map(|(data, saving)| {
            Ok(Revision {
                revision: revision::of(&data),
                at: saving.as_ref().map(|entry| entry.at),
                user: saving.map(|entry| entry.write.user),
                is_current: current.as_ref() == Some(&data),
                diff: diff::of_data(current.as_ref().unwrap_or(&StringMap::new()), &data)?,
            })
        });
        revisions.collect()
    }

    /// What it replaces becomes a revision too, so nothing is lost.
    pub async fn restore_template(&self, name: &str, wanted: &str, consent: &Consent) -> Result<Plan, Problem> {
        let plan = || async {
            let (stored, states) = self.fetch_with_states(name).await?;
            let found = states.into_iter().find(|(data, _)| revision::of(data) == wanted);
            let (data, _) =
                found.ok_or_else(|| Problem::NotFound(format!("Revision {wanted} of the template {name}")))?;
            self.cluster.plan_settings([self.template_setting(name, stored, Some(&data))?])
        };
        self.cluster.write(consent, plan).await
    }

    pub(crate) async fn undo_template(
        &self,
        name: &str,
        Versions { before, after, .. }: &Versions,
    ) -> Result<Undoing, Problem> {
        let stored = self.fetch_if_there(name).await?;
        let is_untouched = stored.as_ref().map(|stored| &stored.config_map.data) == after.as_ref();
        let setting = match (stored, before) {
            (Some(stored), None) => self.template_deletion(name, stored).await?,
            (stored, before) => self.template_setting(name, stored, before.as_ref())?,
        };
        Ok(Undoing { setting, subject: format!("{KIND} {name}"), is_untouched })
    }

    /// A state that was made elsewhere is known from the write that replaced it.
    async fn fetch_with_states(&self, name: &str) -> Result<(Option<Fetched>, Vec<State>), Problem> {
        let (object, writes) = self.get_with_writes(TEMPLATES, name).await?;
        let stored = object.filter(is_template).map(|object| Fetched::read(name, object)).transpose()?;
        let states = writes.into_iter().flat_map(|mut entry| {
            let versions = entry.write.versions.take().unwrap_or_default();
            [versions.after.map(|data| (data, Some(entry))), versions.before.map(|data| (data, None))]
        });
        let mut states: Vec<_> = states.flatten().collect();
        states.dedup_by(|older, newer| {
            let is_same = older.0 == newer.0;
            if is_same && newer.1.is_none() {
                newer.1 = older.1.take();
            }
            is_same
        });
        Ok((stored, states))
    }
}
