//! The launch page's forms.

use berth_model::{
    consent::Consent,
    forecast::Amendment,
    launch::{LaunchForm, LaunchKind, LaunchPreview},
    plan::Plan,
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{amend, forms};

use crate::{Member, NamespaceHandle, compute, previews};

impl Member {
    pub async fn preview_launch(&self, form: &LaunchForm) -> Result<LaunchPreview, Problem> {
        let snapshot = self.snapshot().await?;
        let (text, options) = forms::manifest(&form.clone().with_stand_ins(), self.name())?;
        if text.trim().is_empty() {
            return Ok(LaunchPreview::default());
        }
        let batch = self
            .cluster
            .render(&text, &options, Snapshot::clone(&snapshot))
            .await
            .map_err(|problem| as_seen_on(form.kind(), problem))?;
        let resources: Vec<_> = batch.workloads().map(|rendered| rendered.kind.resource().clone()).collect();
        let preview = self
            .cluster
            .forecasting(
                move || previews::of_batch(&batch),
                |preview| preview.workloads.iter_mut().map(|one| &mut one.forecast).collect(),
            )
            .await?;
        for resource in resources {
            self.cluster.check_installed(&resource).await?;
        }
        Ok(preview)
    }

    /// The form with a suggestion's changes made.
    pub async fn amend_launch(&self, form: LaunchForm, amendment: Amendment) -> Result<LaunchForm, Problem> {
        let snapshot = self.snapshot().await?;
        compute(move || amend::form(form, &amendment, &snapshot)).await
    }
}

impl NamespaceHandle {
    pub async fn launch(&self, form: &LaunchForm, consent: &Consent) -> Result<Plan, Problem> {
        let (text, options) = forms::manifest(form, self.name())?;
        self.cluster.submit_manifest(&text, &options, consent).await.map_err(|problem| as_seen_on(form.kind(), problem))
    }
}

/// Only the YAML tab has a field at which to show a mistake in the manifest.
fn as_seen_on(tab: LaunchKind, problem: Problem) -> Problem {
    match problem {
        Problem::Invalid(errors) if tab != LaunchKind::Yaml => Problem::Rejected(errors.to_string()),
        other => other,
    }
}

/// In a form, a name that is taken is a mistake in the name field.
pub(crate) fn at_name_field(problem: Problem) -> Problem {
    match problem {
        Problem::AlreadyExists(_) => Problem::at("name", "This name is taken."),
        other => other,
    }
}
