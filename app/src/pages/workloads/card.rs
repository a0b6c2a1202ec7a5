//! One workload in the list.

use berth_model::{
    words,
    workload::{PodSetSummary, PodSummary, WorkloadName, WorkloadSummary},
};
use leptos::prelude::*;

use super::controls::{self, Posted};
use crate::{
    components::{Time, phase_tag, standing_tag, why_link},
    urls,
};

pub fn card(ns: &str, summary: &WorkloadSummary, posted: &Posted) -> AnyView {
    let WorkloadSummary { workload, created, unreadable, pod_sets, foreign, .. } = summary;
    let href = (!foreign).then(|| urls::workload(ns, workload, ""));
    let name = workload.name.clone();
    let title = match href.clone() {
        Some(href) => view! { <a href=href>{name}</a> }.into_any(),
        None => name.into_any(),
    };
    view! {
        <section class="card" aria-label=workload.to_string()>
            <div class="row">
                <h2 class="large">{title}</h2>
                <small>{workload.kind.clone()}</small>
                {controls::state(summary)}
                <small class="end">{created.map(|at| view! { <Time at /> })}</small>
                {(!foreign).then(|| controls::delete_form(workload))}
            </div>
            {foreign.then(|| view! { <p class="muted">"Berth does not know this kind, and shows only its pods."</p> })}
            {unreadable.clone().map(|why| view! { <p class="banner">{why}</p> })}
            {pod_sets.iter().map(|set| pod_set(ns, workload, href.clone(), set, posted)).collect_view()}
        </section>
    }
    .into_any()
}

fn pod_set(ns: &str, workload: &WorkloadName, href: Option<String>, set: &PodSetSummary, posted: &Posted) -> AnyView {
    let PodSetSummary { name, template, running, wanted, standing, pods, more_pods, .. } = set;
    let template = template.as_ref().map(|name| format!(" · template {name}")).unwrap_or_default();
    let more = (*more_pods > 0).then(|| {
        let text = format!("and {}", words::count(more_pods, "more pod"));
        match href {
            Some(href) => view! { <li><a class="target" href=href>{text}</a></li> }.into_any(),
            None => view! { <li>{text}</li> }.into_any(),
        }
    });
    view! {
        <div class="workload-set" role="group" aria-label=name.clone()>
            <div>
                <h3>{name.clone()}</h3>
                <small>{format!("{running} of {wanted} running{template}")}</small>
                <p>{standing.map(standing_tag)}</p>
            </div>
            <ul class="pods">{pods.iter().map(|one| pod(ns, one)).collect_view()} {more}</ul>
            {controls::scale_form(workload, set, posted)}
        </div>
    }
    .into_any()
}

fn pod(ns: &str, pod: &PodSummary) -> AnyView {
    let place = pod.node.as_ref().map_or_else(|| "no node yet".to_owned(), |node| format!("on {node}"));
    view! {
        <li>
            {phase_tag(pod.phase)} " "
            <code>{pod.name.clone()}</code> " "
            <span class="muted">{place}</span>
            {why_link(ns, pod)}
        </li>
    }
    .into_any()
}
