//! A workload's state, and the buttons that act on it.

use berth_model::{
    access::Ability,
    launch::Intent,
    workload::{PodSetSummary, WorkloadDetail, WorkloadName, WorkloadState, WorkloadSummary},
};
use leptos::prelude::*;

use crate::{
    components::{Call, Tag, Tone, scale},
    functions::commands::workloads::{DeleteWorkload, ResumeWorkload, ScaleWorkload, StopWorkload},
    urls,
};

pub fn state(summary: &WorkloadSummary) -> AnyView {
    let (tone, text) = match summary.state {
        _ if summary.deleting => (Tone::Muted, "being deleted".to_owned()),
        _ if summary.unreadable.is_some() => (Tone::Bad, "cannot be read".to_owned()),
        state => (tone_of(state), state.to_string()),
    };
    view! { <Tag tone text /> }.into_any()
}

/// What it was launched as, or else its kind.
pub fn sort(summary: &WorkloadSummary) -> String {
    match summary.intent {
        Some(Intent::Notebook) => "Notebook".to_owned(),
        Some(Intent::Train) => "Training run".to_owned(),
        Some(Intent::Serve) => "Endpoint".to_owned(),
        None => summary.workload.kind.clone(),
    }
}

fn tone_of(state: WorkloadState) -> Tone {
    match state {
        WorkloadState::Queued | WorkloadState::Pending => Tone::Wait,
        WorkloadState::Starting => Tone::Accent,
        WorkloadState::Running => Tone::Ok,
        WorkloadState::Crashing | WorkloadState::Failed => Tone::Bad,
        WorkloadState::Stopped | WorkloadState::Finished => Tone::Muted,
    }
}

/// The main one comes first.
pub fn actions(ns: &str, WorkloadDetail { summary, opens, can_stop, can_resume, .. }: &WorkloadDetail) -> AnyView {
    let (namespace, workload) = (|| ns.to_owned(), || summary.workload.clone());
    let is_up = matches!(summary.state, WorkloadState::Running | WorkloadState::Pending | WorkloadState::Crashing)
        && summary.pod_sets.first().is_some_and(|set| set.running > 0);
    let open = opens.as_ref().filter(|_| is_up).map(|title| {
        let link = view! {
            <a class="button primary" href=urls::open(ns, &summary.workload) target="_blank" rel="noopener">{format!("Open {title}")}</a>
        };
        link.into_any()
    });
    let resume = Call::of(&ResumeWorkload { namespace: namespace(), workload: workload(), plan: None });
    let stop = Call::of(&StopWorkload { namespace: namespace(), workload: workload(), plan: None });
    let delete = Call::of(&DeleteWorkload { namespace: namespace(), workload: workload(), plan: None });
    let resume = can_resume.then(|| resume.form(Ability::Scale, "Resume", "primary"));
    let stop = can_stop.then(|| stop.form(Ability::Scale, "Stop…", ""));
    (open, resume, stop, delete.form(Ability::DeleteWorkloads, "Delete…", "")).into_any()
}

/// `None` for a pod set that cannot be scaled.
pub fn scale_form(ns: &str, workload: &WorkloadName, set: &PodSetSummary) -> Option<AnyView> {
    let (namespace, workload, pod_set) = (ns.to_owned(), workload.clone(), set.name.clone());
    let call = Call::of(&ScaleWorkload { namespace, workload, pod_set, replicas: None, plan: None });
    Some(scale::form(&set.name, set.replicas?, call))
}
