//! Reading a history. A namespace has only its own entries, and none of an earlier namespace of its name.

use berth_k8s::Resource;
use berth_model::{
    access::Ability,
    history::{Entry, FilterForm, Page, Restorable},
    problem::Problem,
    workload::WorkloadName,
};
use berth_store::{Creation, HistoryId};
use berth_workloads::kinds;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::{ClusterHandle, NamespaceHandle, Scope, internal, trusted::Site};

/// An entry is made just before its write, and by another clock than the object's.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(1);

/// A caller who may read one history.
pub struct HistoryReader {
    cluster: ClusterHandle,
    scope: Scope<String>,
}

/// Whether an entry of this time can be the making of an object, and not of an earlier one of its name.
pub(crate) fn is_creation_of(at: Timestamp, created: Option<Timestamp>) -> bool {
    created.is_none_or(|created| created.duration_since(at) < CLOCK_SLACK)
}

impl ClusterHandle {
    /// What the caller has made themselves, the newest first.
    pub(crate) async fn own_creations(&self) -> Result<Vec<Creation>, Problem> {
        self.site().store.creations_by(self.identity()?.user()).await.map_err(unreadable)
    }

    pub async fn history_reader(&self, scope: Scope<&str>) -> Result<HistoryReader, Problem> {
        self.require(if scope == Scope::Cluster { Ability::ReadRules } else { Ability::ReadHistory }, scope).await?;
        Ok(HistoryReader { cluster: self.clone(), scope: scope.into_owned() })
    }
}

impl HistoryReader {
    pub async fn page(&self, filter: &FilterForm) -> Result<Page, Problem> {
        let (cluster, scope) = (&self.cluster, self.scope.as_deref());
        let mut filter = filter.parse()?;
        if let Some(kind) = &mut filter.kind {
            // Whoever asks for Jobs does not mean RayJobs.
            let declared = cluster.kinds();
            let mut known = kinds::built_in()
                .iter()
                .chain(&declared)
                .map(|one| one.name())
                .chain(Restorable::ALL.map(|one| one.kind()));
            kind.is_whole = known.any(|known| known.eq_ignore_ascii_case(&kind.text));
        }
        let history = match cluster.site().history_id(scope).await {
            // What is left of namespaces that are gone is for those who may read every history.
            Ok(HistoryId::Name(_)) if !cluster.can(Ability::ReadHistory, Scope::Cluster).await? => {
                return Ok(Page::default());
            }
            // The database is this person's own, and tells what was written before the cluster went away.
            Err(_) if cluster.identity()?.is_local() => HistoryId::Name(scope.as_field().to_owned()),
            history => history?,
        };
        cluster.site().store.history(&history, &filter).await.map_err(unreadable)
    }

    pub(crate) async fn entry(&self, id: i64) -> Result<Entry, Problem> {
        let site = self.cluster.site();
        let entry = match site.history_id(self.scope.as_deref()).await? {
            HistoryId::Name(_) => None,
            history => site.store.entry(&history, id).await.map_err(unreadable)?,
        };
        entry.ok_or_else(|| Problem::NotFound(format!("Entry {id} of this history")))
    }

    /// Who made the workload that was `created` then.
    pub(crate) async fn creator(
        &self,
        workload: &WorkloadName,
        created: Option<Timestamp>,
    ) -> Result<Option<String>, Problem> {
        let site = self.cluster.site();
        let creation = match site.history_id(self.scope.as_deref()).await? {
            HistoryId::Name(_) => None,
            history => site.store.creation(&history, &workload.kind, &workload.name).await.map_err(unreadable)?,
        };
        Ok(creation.filter(|creation| is_creation_of(creation.at, created)).map(|creation| creation.user))
    }

    /// The latest writes to an object that succeeded, the newest first.
    pub(crate) async fn writes_to(&self, kind: &str, name: &str) -> Result<Vec<Entry>, Problem> {
        writes_to(self.cluster.site(), self.scope.as_deref(), kind, name).await
    }
}

impl NamespaceHandle {
    /// An object, unless it is gone, and the writes to it. The proof is that the API server lets the caller get it.
    pub(crate) async fn get_with_writes(
        &self,
        resource: &Resource,
        name: &str,
    ) -> Result<(Option<Value>, Vec<Entry>), Problem> {
        let object = match self.api().get(resource, self.scope(), name).await {
            Err(Problem::NotFound(_)) => None,
            found => Some(found?),
        };
        Ok((object, writes_to(self.cluster.site(), self.scope(), &resource.kind, name).await?))
    }
}

async fn writes_to(site: &Site, scope: Scope<&str>, kind: &str, name: &str) -> Result<Vec<Entry>, Problem> {
    match site.history_id(scope).await? {
        HistoryId::Name(_) => Ok(Vec::new()),
        history => site.store.writes_to(&history, kind, name).await.map_err(unreadable),
    }
}

fn unreadable(error: berth_store::Error) -> Problem {
    internal("The history cannot be read from the database", error)
}
