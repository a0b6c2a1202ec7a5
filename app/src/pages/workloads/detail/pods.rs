//! A workload's pod sets, its pods and their nodes.

use berth_model::{
    words,
    workload::{PodDetail, PodSetSummary, PodSummary, Standing, WorkloadDetail, WorkloadName, WorkloadState},
};
use berth_portal::PodReader;
use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    components::{Empty, Listing, Tag, Tone, filter, phase_tag, standing_tag, start_card, why_link},
    pages::{queues, workloads::controls},
    routes::Route,
    urls,
    visit::Visit,
};

/// With no more pods than this, there is nothing to search.
const FEW: usize = 10;

pub async fn tab(
    visit: &Visit,
    reader: &PodReader,
    WorkloadDetail { summary, queue, outdated_pods, .. }: &WorkloadDetail,
) -> AnyView {
    let (ns, workload) = (&visit.ns, &summary.workload);
    let pods = summary.pod_sets.iter().flat_map(|set| set.pods.iter().map(move |pod| (&set.name, pod)));
    let pods = pods.sorted_by_key(|(_, pod)| pod.phase).collect_vec();
    let search = (pods.len() > FEW || !visit.query("find").is_empty()).then(|| filter(visit, "Find a pod or node", ()));
    let none = pods.is_empty().then(|| {
        let text = "It may be finished, scaled to zero or waiting in a queue. If Kubernetes refused its pods, the \
            events say why.";
        view! {
            <Empty title="It has no pods now" text step="See its events" href=urls::workload(ns, workload, "events") />
        }
    });
    let Listing { items, footer } = Listing::of(visit, pods, |(set, PodSummary { name, phase, node })| {
        format!("{set} {name} {phase} {}", node.as_deref().unwrap_or_default())
    });
    let started = items.iter().filter(|(_, pod)| pod.node.is_some()).map(|(_, pod)| pod.name.clone()).collect();
    let details = reader.pods(started).await;
    let rows = items.iter().map(|(set, pod)| {
        row(ns, set, pod, details.iter().find(|one| one.summary.name == pod.name), outdated_pods.contains(&pod.name))
    });
    let table = (!items.is_empty()).then(|| {
        view! {
            <section class="card" aria-label="Pods">
                <h2>"Pods"</h2>
                <table class="stacks">
                    <thead><tr><th>"Pod"</th><th>"Pod set"</th><th>"Node"</th><th>"Status"</th></tr></thead>
                    <tbody>{rows.collect_view()}</tbody>
                </table>
            </section>
        }
    });
    let ending = summary.ending.clone().filter(|_| summary.state == WorkloadState::Failed).map(|ending| {
        view! {
            <section class=Tone::Bad.on("card callout") aria-label="Failure">
                <h2>"It failed"</h2><p>{ending.message}</p>
            </section>
        }
    });
    let outdated = (!outdated_pods.is_empty()).then(|| {
        let text = format!(
            "A change has not reached {}, marked below. Each gets it only when it is made anew.",
            words::count(outdated_pods.len(), "pod")
        );
        view! { <p class="banner">{text}</p> }
    });
    let waits = matches!(summary.state, WorkloadState::Queued | WorkloadState::Pending);
    let start = if waits { reader.start(workload).await.ok().flatten() } else { None };
    let queue = queue.clone().map(|queued| {
        let is_simulated = visit.info.as_ref().is_ok_and(|cluster| cluster.simulated);
        let title = if is_simulated { "In its queue (simulated Kueue)" } else { "In its queue (Kueue)" };
        view! { <section class="card" aria-label="Queue"><h2>{title}</h2>{queues::workload::row(queued)}</section> }
    });
    view! {
        {summary.unreadable.clone().map(|why| view! { <p class="banner">{why}</p> })}
        {ending}
        {outdated}
        {start.as_ref().map(start_card)}
        {queue}
        <section class="card" aria-label="Pod sets">
            <div><h2>"Pod sets"</h2><small>"Each is a group of pods that are alike."</small></div>
            {summary.pod_sets.iter().map(|set| pod_set(ns, workload, set)).collect_view()}
        </section>
        {search} {none} {table} {footer}
    }
    .into_any()
}

fn pod_set(ns: &str, workload: &WorkloadName, set: &PodSetSummary) -> AnyView {
    let PodSetSummary { name, template, standing, running, wanted, .. } = set;
    let template = template.clone().zip(*standing).map(|(template, standing)| {
        let (href, drift) = (Route::Template { name: &template }.url(ns), urls::workload(ns, workload, "drift"));
        let changes =
            (standing == Standing::Outdated).then(|| view! { <a class="target" href=drift>"See what changed"</a> });
        view! { <a class="target" href=href>{format!("Template {template}")}</a> {standing_tag(standing)} {changes} }
    });
    view! {
        <div class="workload-set" role="group" aria-label=name.clone()>
            <div><h3>{name.clone()}</h3><small>{format!("{running} of {wanted} running")}</small></div>
            <p class="row">{template}</p>
            {controls::scale_form(ns, workload, set)}
        </div>
    }
    .into_any()
}

fn row(ns: &str, set: &str, pod: &PodSummary, detail: Option<&PodDetail>, is_outdated: bool) -> AnyView {
    let trouble = detail
        .and_then(PodDetail::trouble)
        .map(|words| view! { " " <span class=Tone::Bad.on("toned message")>{words}</span> });
    view! {
        <tr id=format!("pod-{}", pod.name)>
            <td><a class="target" href=Route::Pod { name: &pod.name }.url(ns)>{pod.name.clone()}</a></td>
            <td data-label="Pod set">{set.to_owned()}</td>
            <td data-label="Node">{pod.node.clone().unwrap_or_else(|| "none yet".to_owned())}</td>
            <td>{phase_tag(pod.phase)} {trouble} {is_outdated.then(|| view! { " " <Tag tone=Tone::Wait text="old values" /> })} {why_link(ns, pod)}</td>
        </tr>
    }
    .into_any()
}
