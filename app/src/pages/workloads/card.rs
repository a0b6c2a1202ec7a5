//! One workload.

use berth_model::{
    access::Ability,
    views::{PodPhase, PodSetSummary, PodSummary, WorkloadName, WorkloadSummary},
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Allowed, Button, Confirm, Tag, TextField, Time, Tone, standing_tag},
    forms::{Draft, Intent, WorkloadForm},
};

/// The last scaling or deletion, if it failed.
type Failure<'a> = Option<&'a Draft<WorkloadForm>>;

pub fn card(summary: WorkloadSummary, failure: Failure) -> AnyView {
    let WorkloadSummary { workload, created, unreadable, pod_sets, .. } = summary.clone();
    let WorkloadName { kind, name } = workload.clone();
    let (label, identity) = (workload.to_string(), identity(&workload));
    let question = format!("Delete {workload}? Its pods stop at once.");
    view! {
        <section class="card" aria-label=label>
            <div class="row">
                <h2 class="large">{name}</h2>
                <small>{kind}</small>
                {state(&summary)}
                <small class="end">{created.map(|at| view! { <Time at /> })}</small>
                <form method="post">
                    {identity}
                    <Allowed to=Ability::DeleteWorkloads><Confirm text="Delete…" question answer="Delete workload" intent=Intent::Delete /></Allowed>
                </form>
            </div>
            {unreadable.map(|why| view! { <p class="banner">{why}</p> })}
            {pod_sets.into_iter().map(|set| pod_set(&workload, set, failure)).collect_view()}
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

fn pod_set(workload: &WorkloadName, set: PodSetSummary, failure: Failure) -> AnyView {
    let PodSetSummary { name, replicas, template, running, wanted, standing, pods, more_pods, .. } = set;
    let about = format!(
        "{running} of {wanted} running{}",
        template.map(|name| format!(" · template {name}")).unwrap_or_default()
    );
    let more = (more_pods > 0)
        .then(|| view! { <li class="muted">{format!("and {}", words::count(more_pods, "more pod"))}</li> });
    view! {
        <div class="workload-set" role="group" aria-label=name.clone()>
            <div><h3>{name.clone()}</h3><small>{about}</small><p>{standing.map(standing_tag)}</p></div>
            <ul class="pods">{pods.into_iter().map(pod).collect_view()} {more}</ul>
            {replicas.map(|replicas| scale_form(workload, &name, replicas, failure))}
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

fn scale_form(workload: &WorkloadName, pod_set: &str, replicas: u32, failure: Failure) -> AnyView {
    let id = format!("{}/{}/{pod_set}", workload.kind, workload.name);
    let hidden = view! { {identity(workload)} <input type="hidden" name="pod_set" value=pod_set.to_owned() /> };
    let failure = failure.filter(|it| it.form.workload() == *workload && it.form.pod_set == pod_set);
    let errors = &failure.map(|failure| failure.errors(None)).unwrap_or_default();
    let value = failure.map_or_else(|| replicas.to_string(), |failure| failure.form.replicas.clone());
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
