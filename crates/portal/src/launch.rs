//! The launch page's forms.

use berth_model::{
    forms::{LaunchForm, LaunchKind},
    plan::{Consent, Plan},
    problem::Problem,
    views::LaunchPreview,
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::forms;

use crate::{Session, previews};

impl Session {
    pub async fn preview_launch(&self, namespace: &str, form: &LaunchForm) -> Result<LaunchPreview, Problem> {
        let snapshot = self.snapshot_of(namespace).await?;
        let (text, options) = forms::manifest(&form.clone().with_stand_ins(), namespace)?;
        if text.trim().is_empty() {
            return Ok(LaunchPreview::default());
        }
        let batch = self
            .render(&text, &options, Snapshot::clone(&snapshot))
            .await
            .map_err(|problem| as_seen_on(form.kind(), problem))?;
        let resources: Vec<_> = batch.workloads().map(|rendered| rendered.kind.resource()).collect();
        let preview = self
            .forecasting(
                move || previews::of_batch(&batch),
                |preview| preview.workloads.iter().map(|one| &one.forecast).collect(),
            )
            .await?;
        for resource in resources {
            self.check_installed(resource).await?;
        }
        Ok(preview)
    }

    pub async fn launch(&self, namespace: &str, form: &LaunchForm, consent: &Consent) -> Result<Plan, Problem> {
        let (text, options) = forms::manifest(form, namespace)?;
        self.submit_manifest(&text, &options, consent).await.map_err(|problem| as_seen_on(form.kind(), problem))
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
