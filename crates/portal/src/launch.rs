//! The launch page's form.

use berth_model::{
    forms::RayClusterForm,
    problem::Problem,
    views::{LaunchPreview, WorkloadName},
};
use berth_workloads::{
    kinds::{
        Kind,
        ray::{self, RayCluster},
    },
    render::{self, Treatment},
};

use crate::{Consent, Session, compute, previews};

/// Stands in for a name that has not been typed yet.
const UNNAMED: &str = "unnamed";

impl Session {
    pub async fn preview_launch(&self, namespace: &str, form: &RayClusterForm) -> Result<LaunchPreview, Problem> {
        let snapshot = self.snapshot_of(namespace).await?;
        self.check_installed(RayCluster.resource()).await?;
        let name = if form.name.trim().is_empty() { UNNAMED } else { &form.name };
        let manifest = ray::cluster_manifest(&RayClusterForm { name: name.to_owned(), ..form.clone() }.parse()?);
        let namespace = namespace.to_owned();
        compute(move || {
            let rendered = render::render(&RayCluster, manifest, &namespace, Treatment::Layered, &snapshot)?;
            previews::of_workload(&rendered, &snapshot)
        })
        .await
    }

    pub async fn launch(
        &self,
        namespace: &str,
        form: &RayClusterForm,
        consent: Consent,
    ) -> Result<WorkloadName, Problem> {
        let manifest = ray::cluster_manifest(&form.parse()?);
        let options = berth_workloads::batch::Options {
            namespace: namespace.to_owned(),
            templates: Vec::new(),
            treatment: Treatment::Layered,
        };
        let existing = berth_model::submission::Existing::Refuse;
        self.submit_manifest(&manifest.to_string(), &options, consent, existing).await.map_err(at_name_field)?;
        Ok(WorkloadName { kind: "RayCluster".to_owned(), name: form.name.trim().to_owned() })
    }
}

/// In a form, a name that is taken is a mistake in the name field.
pub(crate) fn at_name_field(problem: Problem) -> Problem {
    match problem {
        Problem::AlreadyExists(_) => Problem::at("name", "This name is taken."),
        other => other,
    }
}
