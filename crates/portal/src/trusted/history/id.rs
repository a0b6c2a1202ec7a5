//! Which history a namespace's name stands for now.

use berth_model::problem::Problem;
use berth_store::HistoryId;
use berth_workloads::running;

use crate::{Scope, internal, resources::NAMESPACES, trusted::Site};

impl Site {
    /// It asks the API server, since the snapshot may still hold the namespace that had this name a moment ago.
    pub(super) async fn history_id(&self, scope: Scope<&str>) -> Result<HistoryId, Problem> {
        let Scope::Namespace(namespace) = scope else { return Ok(HistoryId::Cluster) };
        let name = namespace.to_owned();
        let object = match self.api.get(NAMESPACES, Scope::Cluster, namespace).await {
            Err(Problem::NotFound(_)) => return Ok(HistoryId::Name(name)),
            found => found?,
        };
        let uid = object["metadata"]["uid"].as_str().filter(|uid| !uid.is_empty());
        let (uid, created) = uid
            .zip(running::created(&object))
            .ok_or_else(|| internal("The namespace cannot be read", "it has no uid or no time of creation"))?;
        Ok(HistoryId::Namespace { name, uid: uid.to_owned(), created })
    }
}
