//! What the list and a workload's own page share: its state, and the forms that scale and delete it.

use berth_model::{
    access::Ability,
    problem::Problem,
    workload::{PodSetSummary, WorkloadName, WorkloadState, WorkloadSummary},
};
use leptos::prelude::*;

use crate::{
    components::{Allowed, Button, Tag, TextField, Tone, question},
    forms::{Draft, Intent, WorkloadForm},
    visit::Visit,
};

/// The scaling or deletion that was posted, with its failure if it had one.
pub type Posted = Option<Draft<WorkloadForm>>;

pub async fn carry_out(visit: &Visit) -> Result<Posted, Problem> {
    let is_own = |draft: &Draft<WorkloadForm>| draft.intent != Intent::Preview && !draft.form.kind.is_empty();
    let Some(mut draft) = visit.posted()?.filter(is_own) else { return Ok(None) };
    let (form, workload, consent) = (&draft.form, draft.form.workload(), visit.consent());
    let outcome = match draft.intent {
        Intent::Delete => visit.namespace.delete_workload(&workload, &consent).await,
        _ => visit.namespace.scale(&workload, Some(&form.pod_set), &form.replicas, &consent).await,
    };
    draft.note(outcome);
    Ok(Some(draft))
}

/// The plan to confirm, or the failure. A mistake in the count is left to its field.
pub fn setback(visit: &Visit, posted: &Posted) -> Option<AnyView> {
    let Draft { intent, problem, .. } = posted.as_ref()?;
    let answer = if *intent == Intent::Delete { "Delete workload" } else { "Scale workload" };
    problem.clone().filter(|problem| !matches!(problem, Problem::Invalid(_))).map(|it| question(visit, it, answer))
}

pub fn state(summary: &WorkloadSummary) -> AnyView {
    let wanted: u64 = summary.pod_sets.iter().map(|set| u64::from(set.wanted)).sum();
    let running: u64 = summary.pod_sets.iter().map(|set| set.running as u64).sum();
    let count = format!("{running} of {wanted} running");
    let (tone, text) = match summary.state {
        _ if summary.deleting => (Tone::Muted, "being deleted".to_owned()),
        _ if summary.unreadable.is_some() => (Tone::Bad, "cannot be read".to_owned()),
        WorkloadState::Queued => (Tone::Wait, "queued".to_owned()),
        WorkloadState::Pending => (Tone::Wait, format!("pending, {count}")),
        WorkloadState::Starting => (Tone::Wait, "starting".to_owned()),
        WorkloadState::Running => (Tone::Ok, count),
        WorkloadState::Crashing => (Tone::Bad, "crashing".to_owned()),
        WorkloadState::Stopped => (Tone::Muted, "stopped".to_owned()),
        WorkloadState::Finished => (Tone::Ok, "finished".to_owned()),
        WorkloadState::Failed => (Tone::Bad, "failed".to_owned()),
    };
    view! { <Tag tone text /> }.into_any()
}

pub fn delete_form(workload: &WorkloadName) -> AnyView {
    view! {
        <form class="removal" method="post">
            {identity(workload)}
            <Allowed to=Ability::DeleteWorkloads><Button intent=Intent::Delete text="Delete…" /></Allowed>
        </form>
    }
    .into_any()
}

/// `None` for a pod set that cannot be scaled.
pub fn scale_form(workload: &WorkloadName, set: &PodSetSummary, posted: &Posted) -> Option<AnyView> {
    let (replicas, id) = (set.replicas?, format!("{}/{}/{}", workload.kind, workload.name, set.name));
    let hidden = view! { {identity(workload)} <input type="hidden" name="pod_set" value=set.name.clone() /> };
    let failure = posted.as_ref().filter(|it| it.form.workload() == *workload && it.form.pod_set == set.name);
    let errors = &failure.map(|failure| failure.errors(None)).unwrap_or_default();
    let value = failure.map_or_else(|| replicas.to_string(), |failure| failure.form.replicas.clone());
    let form = view! {
        <form class="fields scale" method="post">
            {hidden}
            <TextField id name="replicas" label="Replicas" value errors numeric=true />
            <Allowed to=Ability::Scale><Button intent=Intent::Submit text="Scale" /></Allowed>
        </form>
    };
    Some(form.into_any())
}

fn identity(WorkloadName { kind, name }: &WorkloadName) -> AnyView {
    view! {
        <input type="hidden" name="kind" value=kind.clone() /><input type="hidden" name="name" value=name.clone() />
    }
    .into_any()
}
