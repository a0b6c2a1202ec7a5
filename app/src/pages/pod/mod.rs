//! One pod, whoever launched it.

mod containers;
pub mod logs;
mod room;
mod why;

use berth_model::workload::{Health, PodDetail, PodSummary};
use leptos::prelude::*;

use crate::{
    components::{PageHeader, Tag, Time, Tone, events_panel, page_tabs, phase_tag},
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

const TABS: [(&str, &str); 3] = [("", "Status"), ("events", "Events"), ("logs", "Logs")];

pub async fn page(visit: Visit, name: String) -> Reply {
    let (Visit { namespace, ns, .. }, name) = (&visit, name.as_str());
    let reader = namespace.pod_reader().await?;
    let pod = reader.pod(name).await?;
    let (tab, content) = match visit.query("tab") {
        "events" => ("events", events_panel(ns, reader.pod_events(name).await, false)),
        "logs" => ("logs", logs::panel(&visit, &reader, &pod, Vec::new()).await),
        _ => {
            let why = if pod.summary.waits_for_node() { Some(why::panel(&reader, &pod).await) } else { None };
            ("", (why, containers::panel(ns, &pod)).into_any())
        }
    };
    // Kubernetes calls a pod whose container keeps crashing Running.
    let is_failing = pod.containers.iter().any(|container| container.state.health == Health::Failing);
    let failing = is_failing.then(|| view! { <Tag tone=Tone::Bad text="a container fails" /> });
    let PodDetail { summary: PodSummary { phase, node, .. }, workload, created, .. } = pod;
    let (href, is_own) = (urls::workload(ns, &workload, ""), workload.kind == "Pod");
    let link = if is_own { "Manage this pod".to_owned() } else { format!("Part of {workload}") };
    Page::show(view! {
        <PageHeader title=name tabs=view! { <small>"Pod"</small> {phase_tag(phase)} {failing} }.into_any() />
        <p class="row byline">
            <a class="target" href=href>{link}</a>
            <span>{node.map_or_else(|| "No node yet".to_owned(), |node| format!("On {node}"))}</span>
            {created.map(|at| view! { <span>"Created " <Time at /></span> })}
        </p>
        {page_tabs(tab, &TABS, |tab| Route::Pod { name }.url_with(ns, &[("tab", tab)]))}
        <div class="stack" id=format!("tab-{tab}")>{content}</div>
    })
}
