//! Compute templates.

use berth_kuberay::ComputeTemplate;
use berth_model::{problem::Problem, template::BrokenTemplate};

use crate::{ClusterHandle, NamespaceHandle, Scope};

impl ClusterHandle {
    pub async fn compute_templates(
        &self,
        scope: Scope<&str>,
    ) -> Result<Vec<Result<ComputeTemplate, BrokenTemplate>>, Problem> {
        Ok(self.config_maps(scope).await?.iter().map(ComputeTemplate::read).collect())
    }
}

impl NamespaceHandle {
    pub async fn compute_template(&self, name: &str) -> Result<ComputeTemplate, Problem> {
        ComputeTemplate::read(&self.config_map(name).await?).map_err(broken)
    }

    pub async fn create_compute_template(&self, message: ComputeTemplate) -> Result<ComputeTemplate, Problem> {
        let new = message.into_stored(self.name())?;
        self.store_template(&new).await?;
        ComputeTemplate::read(&new).map_err(broken)
    }
}

fn broken(template: BrokenTemplate) -> Problem {
    Problem::Rejected(template.to_string())
}
