//! Compute templates. Reads go to the API server, so that they see every earlier write.

mod audience;
mod browse;
mod editor;
mod proposals;
mod revisions;
mod transfer;
mod users;
mod write;

use berth_k8s::{ConfigMap, Kind};
use berth_model::{history::Restorable, manager::Manager, problem::Problem};
use berth_workloads::manager;
use serde_json::Value;

use crate::{ClusterHandle, NamespaceHandle, Scope, resources::TEMPLATES};

const KIND: &str = Restorable::Template.kind();

/// One of a namespace's own templates, as the API server has it.
struct Fetched {
    config_map: ConfigMap,
    manager: Option<Manager>,
    object: Value,
}

impl Fetched {
    fn read(name: &str, object: Value) -> Result<Self, Problem> {
        if !is_template(&object) {
            return Err(not_found(name));
        }
        Ok(Self { manager: manager::of(&object), config_map: berth_k8s::read(object.clone())?, object })
    }
}

impl ClusterHandle {
    pub(crate) async fn config_maps(&self, scope: Scope<&str>) -> Result<Vec<ConfigMap>, Problem> {
        let objects = self.api().list(TEMPLATES, scope, Some(Kind::TEMPLATE_LABEL)).await?;
        Ok(objects.into_iter().map(berth_k8s::read).collect::<Result<_, _>>()?)
    }
}

impl NamespaceHandle {
    pub(crate) async fn config_map(&self, name: &str) -> Result<ConfigMap, Problem> {
        Ok(self.fetch(name).await?.config_map)
    }

    async fn fetch(&self, name: &str) -> Result<Fetched, Problem> {
        Fetched::read(name, self.api().get(TEMPLATES, self.scope(), name).await?)
    }

    async fn fetch_if_there(&self, name: &str) -> Result<Option<Fetched>, Problem> {
        match self.fetch(name).await {
            Err(Problem::NotFound(_)) => Ok(None),
            fetched => fetched.map(Some),
        }
    }
}

/// Any other ConfigMap is none of Berth's business.
fn is_template(object: &Value) -> bool {
    let (label, value) = Kind::TEMPLATE_LABEL;
    object["metadata"]["labels"][label] == value
}

fn not_found(name: &str) -> Problem {
    Problem::NotFound(format!("{KIND} {name}"))
}
