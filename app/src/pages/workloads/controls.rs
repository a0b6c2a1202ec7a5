//! A workload's state, and the forms that scale and delete it.

use berth_model::{
    access::Ability,
    workload::{PodSetSummary, WorkloadName, WorkloadState, WorkloadSummary},
};
use leptos::prelude::*;

use crate::{
    components::{Call, Tag, Tone, scale},
    functions::commands::workloads::{DeleteWorkload, ScaleWorkload},
};

pub fn state(summary: &WorkloadSummary) -> AnyView {
    let (tone, text) = match summary.state {
        _ if summary.deleting => (Tone::Muted, "being deleted"),
        _ if summary.unreadable.is_some() => (Tone::Bad, "cannot be read"),
        WorkloadState::Queued => (Tone::Wait, "queued"),
        WorkloadState::Pending => (Tone::Wait, "pending"),
        WorkloadState::Starting => (Tone::Accent, "starting"),
        WorkloadState::Running => (Tone::Ok, "running"),
        WorkloadState::Crashing => (Tone::Bad, "crashing"),
        WorkloadState::Stopped => (Tone::Muted, "stopped"),
        WorkloadState::Finished => (Tone::Muted, "finished"),
        WorkloadState::Failed => (Tone::Bad, "failed"),
    };
    view! { <Tag tone text /> }.into_any()
}

pub fn delete_form(ns: &str, workload: &WorkloadName) -> AnyView {
    let delete = DeleteWorkload { namespace: ns.to_owned(), workload: workload.clone(), plan: None };
    Call::of(&delete).form(Ability::DeleteWorkloads, "Delete…", "")
}

/// `None` for a pod set that cannot be scaled.
pub fn scale_form(ns: &str, workload: &WorkloadName, set: &PodSetSummary) -> Option<AnyView> {
    let (namespace, workload, pod_set) = (ns.to_owned(), workload.clone(), set.name.clone());
    let call = Call::of(&ScaleWorkload { namespace, workload, pod_set, replicas: None, plan: None });
    Some(scale::form(&set.name, set.replicas?, call))
}
