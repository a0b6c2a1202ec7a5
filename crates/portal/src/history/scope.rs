//! Which history a namespace's name stands for now.

use berth_model::problem::Problem;
use berth_placement::api::Kind;
use berth_store::Scope;
use berth_workloads::running;

use crate::{Portal, internal};

impl Portal {
    /// It asks the API server, since the snapshot may still hold the namespace that had this name a moment ago.
    pub(super) async fn scope_of(&self, namespace: &str) -> Result<Scope, Problem> {
        if namespace.is_empty() {
            return Ok(Scope::Cluster);
        }
        let name = namespace.to_owned();
        let object = match self.api.get(Kind::Namespace.resource(), "", namespace).await {
            Err(Problem::NotFound(_)) => return Ok(Scope::Name(name)),
            found => found?,
        };
        let uid = object["metadata"]["uid"].as_str().filter(|uid| !uid.is_empty());
        let (uid, created) = uid
            .zip(running::created(&object))
            .ok_or_else(|| internal("The namespace cannot be read", "it has no uid or no time of creation"))?;
        Ok(Scope::Namespace { name, uid: uid.to_owned(), created })
    }
}
