//! Compute templates. Reads go to the API server, so that they see every earlier write.

mod browse;
mod editor;
mod revisions;
mod transfer;
mod users;
mod write;

use berth_model::{history::Restorable, problem::Problem, views::Manager};
use berth_placement::api::{self, ConfigMap, Kind, Resource};
use berth_workloads::manager;
use serde_json::Value;

use crate::Session;

const KIND: &str = Restorable::Template.kind();
/// ConfigMaps, under the name that people know these by.
pub(crate) const TEMPLATES: Resource = Resource { kind: KIND, ..Kind::ConfigMap.resource() };

/// One of a namespace's own templates, as the API server has it.
struct Fetched {
    config_map: ConfigMap,
    manager: Option<Manager>,
    object: Value,
}

impl Fetched {
    /// Any other ConfigMap of this name is none of Berth's business.
    fn read(name: &str, object: Value) -> Result<Self, Problem> {
        let (label, value) = Kind::TEMPLATE_LABEL;
        if object["metadata"]["labels"][label] != value {
            return Err(not_found(name));
        }
        Ok(Self { manager: manager::of(&object), config_map: api::read(object.clone())?, object })
    }
}

impl Session {
    pub(crate) async fn config_maps(&self, namespace: &str) -> Result<Vec<ConfigMap>, Problem> {
        let objects = self.api().list(TEMPLATES, namespace, Some(Kind::TEMPLATE_LABEL)).await?;
        Ok(objects.into_iter().map(api::read).collect::<Result<_, _>>()?)
    }

    pub(crate) async fn config_map(&self, namespace: &str, name: &str) -> Result<ConfigMap, Problem> {
        Ok(self.fetch(namespace, name).await?.config_map)
    }

    async fn fetch(&self, namespace: &str, name: &str) -> Result<Fetched, Problem> {
        Fetched::read(name, self.api().get(TEMPLATES, namespace, name).await?)
    }

    async fn fetch_if_there(&self, namespace: &str, name: &str) -> Result<Option<Fetched>, Problem> {
        match self.fetch(namespace, name).await {
            Err(Problem::NotFound(_)) => Ok(None),
            fetched => fetched.map(Some),
        }
    }
}

fn not_found(name: &str) -> Problem {
    Problem::NotFound(format!("{KIND} {name}"))
}
