//! The use cases of KubeRay's v1 API, in its own messages.

use berth_model::{forecast::Forecast, problem::Problem, submission::Existing, template::BrokenTemplate};
use berth_workloads::{
    batch::Options,
    kuberay::{Cluster, ComputeTemplate},
    render::Treatment,
};
use jiff::Timestamp;

use crate::{Consent, Session};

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
        ComputeTemplate::read(&self.store_template(namespace, &message.into_stored(namespace)?).await?).map_err(broken)
    }

    /// Scripts expect a cluster to be accepted whether or not it fits, so only a conflict or a rejection stops it.
    pub async fn create_cluster(&self, namespace: &str, message: &Cluster) -> Result<(Cluster, Forecast), Problem> {
        let manifest = message.manifest(namespace, Timestamp::now())?;
        let options = Options { namespace: namespace.to_owned(), templates: Vec::new(), treatment: Treatment::Layered };
        let batch = self.render_for_writing(&manifest.to_string(), &options).await?;
        let (mut receipt, stored) =
            self.submit(batch, namespace, Consent::EvenIfUnschedulable, Existing::Refuse).await?;
        let created = stored.first().map(Cluster::read).zip(receipt.forecasts.pop());
        created.ok_or_else(|| Problem::Internal("The cluster was not submitted.".to_owned()))
    }
}

fn broken(template: BrokenTemplate) -> Problem {
    Problem::Rejected(template.to_string())
}
