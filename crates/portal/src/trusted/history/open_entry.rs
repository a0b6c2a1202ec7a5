//! An entry from before its write until its outcome is stored, and the history that it ends up in.

use std::{error::Error, sync::Arc, time::Duration};

use berth_k8s::Kind;
use berth_model::{
    access::Ability,
    history::{Action, Write},
    problem::Problem,
};
use berth_store::HistoryId;
use berth_workloads::redaction::Withheld;
use jiff::Timestamp;

use crate::{ClusterHandle, Scope, internal, trusted::Site};

const PAUSE: Duration = Duration::from_secs(1);

pub(super) struct OpenEntry {
    id: i64,
    write: Write,
    /// The history that it joins if its write has an effect. Until then it is in none.
    on_trial_for: Option<HistoryId>,
}

pub(super) enum Ending {
    Succeeded,
    /// Nothing was written.
    Failed(String),
    FailedMidway(String),
    Unknown(String),
    /// Nothing was written, and Berth plans anew.
    Superseded,
}

impl ClusterHandle {
    /// An outsider's write is attempted too, since a role may allow just that one. Only the API server can tell.
    pub(super) async fn open_entry(&self, write: Write) -> Result<OpenEntry, Problem> {
        let (scope, nowhere) = (Scope::of_field(&write.namespace), HistoryId::Name(write.namespace.clone()));
        let history = match self.site().history_id(scope).await {
            // Without sign-in, Berth's account is a person's, which may have no more rights than this write takes.
            Err(Problem::Forbidden(_)) if self.identity()?.is_local() => nowhere.clone(),
            history => history?,
        };
        let (first, on_trial_for) =
            if self.works_in(scope).await? { (history, None) } else { (nowhere, Some(history)) };
        let begun = self.site().store.begin(&first, &write, Timestamp::now()).await;
        let id = begun
            .map_err(|error| internal("Nothing was written, because the database cannot keep the history", error))?;
        Ok(OpenEntry { id, write, on_trial_for })
    }

    /// Whether even the caller's failures belong in this history.
    async fn works_in(&self, scope: Scope<&str>) -> Result<bool, Problem> {
        Ok(match scope {
            Scope::Cluster => self.can(Ability::EditRules, scope).await? || self.can(Ability::EditPools, scope).await?,
            Scope::Namespace(_) => self.can(Ability::Forecast, scope).await?,
        })
    }
}

impl Ending {
    pub fn of<T>(result: &Result<T, Problem>, is_tentative: bool, withheld: &Withheld) -> Self {
        let Err(problem) = result else { return Self::Succeeded };
        let why = withheld.scrub(&problem.to_string());
        match problem {
            _ if is_tentative && problem.is_lost_race() => Self::Superseded,
            Problem::Unconfirmed { .. } => Self::Unknown(why),
            Problem::Partial { .. } => Self::FailedMidway(why),
            _ => Self::Failed(why),
        }
    }
}

impl OpenEntry {
    pub fn subject(&self) -> String {
        format!("{} {}", self.write.kind, self.write.name)
    }

    /// What cannot be stored now is stored later. These do not pile up, since no write begins meanwhile.
    pub async fn close(self, site: &Arc<Site>, ending: Ending) {
        let Err(cause) = self.try_to_close(site, &ending).await else { return };
        tracing::error!("cannot record yet how write {} ended: {cause}", self.id);
        let own = site.clone();
        site.shared.lifecycle.spawn(async move {
            while self.try_to_close(&own, &ending).await.is_err() {
                tokio::time::sleep(PAUSE).await;
            }
        });
    }

    async fn try_to_close(&self, site: &Site, ending: &Ending) -> Result<(), Box<dyn Error + Send + Sync>> {
        let (Self { id, write, on_trial_for }, store) = (self, &site.store);
        let had_no_effect = matches!(ending, Ending::Failed(_) | Ending::Superseded);
        match on_trial_for {
            Some(_) if had_no_effect => return Ok(store.discard(*id).await?),
            Some(history) => store.assign(*id, history).await?,
            None => {}
        }
        match ending {
            Ending::Succeeded => store.finish(*id, None).await?,
            Ending::Failed(why) | Ending::FailedMidway(why) => store.finish(*id, Some(why)).await?,
            Ending::Unknown(why) => store.leave_open(*id, why).await?,
            Ending::Superseded => store.discard(*id).await?,
        }
        // It had no uid when this entry was made, or when those of the file's earlier objects were.
        if self.makes_its_namespace() && !had_no_effect {
            store.assign_earlier(&write.user, &site.history_id(Scope::Namespace(&write.namespace)).await?).await?;
        }
        Ok(())
    }

    fn makes_its_namespace(&self) -> bool {
        let Write { action, kind, name, namespace, .. } = &self.write;
        *action == Action::Create && *kind == Kind::Namespace.resource().kind && name == namespace
    }
}
