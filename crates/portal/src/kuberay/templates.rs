//! Compute templates.

use berth_model::{problem::Problem, template::BrokenTemplate};
use berth_workloads::kuberay::ComputeTemplate;

use crate::Session;

impl Session {
    /// An empty `namespace` means all of them.
    pub async fn compute_templates(
        &self,
        namespace: &str,
    ) -> Result<Vec<Result<ComputeTemplate, BrokenTemplate>>, Problem> {
        Ok(self.config_maps(namespace).await?.iter().map(ComputeTemplate::read).collect())
    }

    pub async fn compute_template(&self, namespace: &str, name: &str) -> Result<ComputeTemplate, Problem> {
        ComputeTemplate::read(&self.config_map(namespace, name).await?).map_err(broken)
    }

    pub async fn create_compute_template(
        &self,
        namespace: &str,
        message: ComputeTemplate,
    ) -> Result<ComputeTemplate, Problem> {
        let new = message.into_stored(namespace)?;
        self.store_template(namespace, &new).await?;
        ComputeTemplate::read(&new).map_err(broken)
    }
}

fn broken(template: BrokenTemplate) -> Problem {
    Problem::Rejected(template.to_string())
}
