//! The states that a template has been in, as far as the history knows.

use berth_model::{
    StringMap,
    history::{Entry, Versions},
    plan::{Consent, Plan},
    problem::Problem,
    views::Revision,
};
use berth_workloads::{diff, revision};
use itertools::Itertools;

use super::KIND;
use crate::{Session, history::Undoing};

impl Session {
    /// From the newest to the oldest. A deleted template still has its revisions.
    pub async fn template_revisions(&self, namespace: &str, name: &str) -> Result<Vec<Revision>, Problem> {
        let current = self.fetch_if_there(namespace, name).await?.map(|fetched| fetched.config_map.data);
        let mut states = self.states(namespace, name).await?;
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
    pub async fn restore_template(
        &self,
        namespace: &str,
        name: &str,
        wanted: &str,
        consent: &Consent,
    ) -> Result<Plan, Problem> {
        let plan = || async {
            let stored = self.fetch_if_there(namespace, name).await?;
            let found = self.states(namespace, name).await?.into_iter().find(|(data, _)| revision::of(data) == wanted);
            let (data, _) =
                found.ok_or_else(|| Problem::NotFound(format!("Revision {wanted} of the template {name}")))?;
            self.plan_settings([self.template_setting(namespace, name, stored, Some(&data))?])
        };
        self.write(consent, plan).await
    }

    pub(crate) async fn undo_template(
        &self,
        namespace: &str,
        name: &str,
        Versions { before, after, .. }: &Versions,
    ) -> Result<Undoing, Problem> {
        let stored = self.fetch_if_there(namespace, name).await?;
        let is_untouched = stored.as_ref().map(|stored| &stored.config_map.data) == after.as_ref();
        let setting = match (stored, before) {
            (Some(stored), None) => self.template_deletion(namespace, name, stored).await?,
            (stored, before) => self.template_setting(namespace, name, stored, before.as_ref())?,
        };
        Ok(Undoing { setting, subject: format!("{KIND} {name}"), is_untouched })
    }

    /// Each with the write that made it. One that was made elsewhere is known from the write that replaced it.
    async fn states(&self, namespace: &str, name: &str) -> Result<Vec<(StringMap, Option<Entry>)>, Problem> {
        let writes = self.writes_to(namespace, KIND, name).await?;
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
        Ok(states)
    }
}
