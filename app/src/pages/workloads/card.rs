//! One workload. A refresh changes the text around its forms and leaves the forms in place.

use berth_model::{
    access::Ability,
    problem::{FieldErrors, Problem},
    views::{PodPhase, PodSetSummary, PodSummary, WorkloadName, WorkloadSummary},
    words,
};
use leptos::prelude::*;

use super::Failure;
use crate::{
    components::{Allowed, Button, Confirm, Tag, TextField, Time, Tone, standing_tag},
    forms::{Intent, Returned},
};

#[component]
pub fn WorkloadCard(summary: Memo<WorkloadSummary>, failure: RwSignal<Failure>) -> impl IntoView {
    let WorkloadSummary { workload, created, .. } = summary.get_untracked();
    let WorkloadName { kind, name } = workload.clone();
    let (label, identity) = (workload.to_string(), identity(&workload));
    let question = format!("Delete {workload}? Its pods stop at once.");
    let pod_set = move |first: PodSetSummary| {
        let set = Memo::new(move |_| {
            summary.read().pod_sets.iter().find(|set| set.name == first.name).unwrap_or(&first).clone()
        });
        view! { <PodSet workload=workload.clone() set failure /> }
    };
    view! {
        <section class="card" aria-label=label>
            <div class="row">
                <h2 class="large">{name}</h2>
                <small>{kind}</small>
                {move || state(&summary.read())}
                <small class="end">{created.map(|at| view! { <Time at /> })}</small>
                <form method="post">
                    {identity}
                    <Allowed to=Ability::DeleteWorkloads><Confirm text="Delete…" question answer="Delete workload" intent=Intent::Delete /></Allowed>
                </form>
            </div>
            {move || summary.read().unreadable.clone().map(|why| view! { <p class="banner">{why}</p> })}
            <For each=move || summary.get().pod_sets key=|set| set.name.clone() children=pod_set />
        </section>
    }
    .into_any()
}

fn state(summary: &WorkloadSummary) -> AnyView {
    let wanted: u64 = summary.pod_sets.iter().map(|set| u64::from(set.wanted)).sum();
    let running: u64 = summary.pod_sets.iter().map(|set| set.running as u64).sum();
    let (tone, text) = if summary.deleting {
        (Tone::Muted, "being deleted".to_owned())
    } else if summary.unreadable.is_some() {
        (Tone::Bad, "cannot be read".to_owned())
    } else {
        (if running < wanted { Tone::Wait } else { Tone::Ok }, format!("{running} of {wanted} running"))
    };
    view! { <Tag tone text /> }.into_any()
}

#[component]
fn PodSet(workload: WorkloadName, set: Memo<PodSetSummary>, failure: RwSignal<Failure>) -> impl IntoView {
    let PodSetSummary { name, replicas, .. } = set.get_untracked();
    let about = move || {
        let set = set.read();
        let template = set.template.as_ref().map(|template| format!(" · template {template}"));
        format!("{} of {} running{}", set.running, set.wanted, template.unwrap_or_default())
    };
    let more = move || {
        let more = set.read().more_pods;
        (more > 0).then(|| view! { <li class="muted">{format!("and {}", words::count(more, "more pod"))}</li> })
    };
    view! {
        <div class="workload-set" role="group" aria-label=name.clone()>
            <div><h3>{name.clone()}</h3><small>{about}</small><p>{move || set.read().standing.map(standing_tag)}</p></div>
            <ul class="pods">{move || set.get().pods.into_iter().map(pod).collect_view()} {more}</ul>
            {replicas.map(|_| view! { <ScaleForm workload set failure /> })}
        </div>
    }
    .into_any()
}

fn pod(PodSummary { name, phase, node }: PodSummary) -> AnyView {
    let tone = match phase {
        PodPhase::Running | PodPhase::Succeeded => Tone::Ok,
        PodPhase::Pending | PodPhase::Unknown => Tone::Wait,
        PodPhase::Failed => Tone::Bad,
        PodPhase::Terminating => Tone::Muted,
    };
    let place = node.map_or_else(|| "no node yet".to_owned(), |node| format!("on {node}"));
    view! { <li><Tag tone text=phase.to_string() /> " " <code>{name}</code> " " <span class="muted">{place}</span></li> }
        .into_any()
}

#[component]
fn ScaleForm(workload: WorkloadName, set: Memo<PodSetSummary>, failure: RwSignal<Failure>) -> impl IntoView {
    let pod_set = set.get_untracked().name;
    let id = format!("{}/{}/{pod_set}", workload.kind, workload.name);
    let hidden = view! { {identity(&workload)} <input type="hidden" name="pod_set" value=pod_set.clone() /> };
    let own_failure =
        Memo::new(move |_| failure.get().filter(|it| it.form.workload() == workload && it.form.pod_set == pod_set));
    let errors = Signal::derive(move || match own_failure.get() {
        Some(Returned { problem: Some(Problem::Invalid(errors)), .. }) => errors,
        _ => FieldErrors::default(),
    });
    let value = Signal::derive(move || match own_failure.get() {
        Some(failure) => failure.form.replicas,
        None => set.read().replicas.unwrap_or_default().to_string(),
    });
    view! {
        <form class="fields scale" method="post">
            {hidden}
            <TextField id name="replicas" label="Replicas" value errors numeric=true />
            <Allowed to=Ability::Scale><Button intent=Intent::Submit text="Scale" /></Allowed>
        </form>
    }
    .into_any()
}

fn identity(WorkloadName { kind, name }: &WorkloadName) -> AnyView {
    view! { <input type="hidden" name="kind" value=kind.clone() /><input type="hidden" name="name" value=name.clone() /> }
        .into_any()
}
