//! The states that a template has been in, as far as the history knows.

use berth_model::{
    StringMap,
    history::{Entry, Versions},
    problem::Problem,
    views::Revision,
};
use berth_workloads::{diff, revision, template};
use itertools::Itertools;

use super::KIND;
use crate::{Insistence, Session, internal};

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
    pub async fn restore_template(&self, namespace: &str, name: &str, wanted: &str) -> Result<(), Problem> {
        let exists = self.fetch_if_there(namespace, name).await?.is_some();
        let found = self.states(namespace, name).await?.into_iter().find(|(data, _)| revision::of(data) == wanted);
        let (data, _) = found.ok_or_else(|| Problem::NotFound(format!("Revision {wanted} of the template {name}")))?;
        if exists {
            self.rewrite(namespace, name, &|_| true, |_| Ok(data.clone())).await
        } else {
            self.store_template(namespace, &template::stored(namespace, name, data)).await.map(drop)
        }
    }

    pub(crate) async fn roll_back_template(
        &self,
        namespace: &str,
        name: &str,
        versions: &Versions,
        insistence: Insistence,
    ) -> Result<(), Problem> {
        let current = self.fetch_if_there(namespace, name).await?.map(|fetched| fetched.config_map);
        insistence.check(
            &current.as_ref().map(|found| &found.data),
            &versions.after.as_ref(),
            format!("{KIND} {name}"),
        )?;
        match (current, &versions.before) {
            (None, None) => Ok(()),
            (None, Some(data)) => {
                self.store_template(namespace, &template::stored(namespace, name, data.clone())).await.map(drop)
            }
            (Some(_), None) if insistence == Insistence::Regardless => self.delete_template(namespace, name).await,
            (Some(_), None) => self.delete_unused_template(namespace, name).await,
            (Some(found), Some(data)) => {
                let seen = template::revision(&found);
                self.rewrite(namespace, name, &|stored| stored == seen, |_| Ok(data.clone())).await
            }
        }
    }

    /// Each with the write that made it. One that was made elsewhere is known from the write that replaced it.
    async fn states(&self, namespace: &str, name: &str) -> Result<Vec<(StringMap, Option<Entry>)>, Problem> {
        let writes = self.portal.store.writes_to(namespace, KIND, name).await;
        let writes = writes.map_err(|error| internal("The revisions cannot be read", error))?;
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
