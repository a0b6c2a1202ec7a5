//! One workload. Only the tab that is shown is loaded.

mod again;
mod drift;
mod placement;
mod pods;

use berth_model::workload::{WorkloadDetail, WorkloadName};
use berth_portal::PodReader;
use leptos::prelude::*;

use super::controls;
use crate::{
    components::{Empty, PageHeader, SUBMARINER, Time, events_panel, page_tabs, receipt, unavailable},
    functions::commands::webhook,
    pages::pod::logs,
    urls,
    visit::{Denials, Page, Reply, Visit},
};

/// The last two are left out for what a controller made.
const TABS: [(&str, &str); 6] = [
    ("", "Pods"),
    ("placement", "Placement"),
    ("events", "Events"),
    ("logs", "Logs"),
    ("drift", "What changed"),
    ("again", "Run again"),
];
const MOST_PODS_OFFERED: usize = 200;

pub async fn page(visit: Visit, kind: String, name: String) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let workload = WorkloadName { kind, name };
    let reader = namespace.pod_reader().await?;
    let detail = reader.workload(&workload).await?;
    Denials::narrow(namespace.denials_for(&workload.kind).await);
    let tab = TABS.iter().map(|(slug, _)| *slug).find(|slug| *slug == visit.query("tab")).unwrap_or_default();
    let content = match tab {
        "drift" | "again" if detail.owner.is_some() => dependent(ns, &detail, tab).into_any(),
        "drift" => drift::tab(&visit, &reader, &workload).await,
        "again" => match again::tab(&visit, &workload).await? {
            Page::Shown(editor) | Page::Editor(editor) => editor,
            moved @ Page::Moved(_) => return Ok(moved),
        },
        "placement" => placement::tab(reader.placement(&workload).await),
        "events" => events_panel(ns, reader.workload_events(&workload).await, true),
        "logs" => logs_tab(&visit, &reader, &detail).await,
        _ => pods::tab(&visit, &reader, &detail).await,
    };
    let webhook = if workload.kind == SUBMARINER { Some(webhook::read(&visit, ns).await) } else { None };
    Page::show(view! {
        {header(ns, &detail, tab)}
        {receipt::view(&visit)}
        <div class="stack" id=format!("tab-{tab}")>{content}</div>
        {webhook.filter(|_| tab.is_empty()).map(|webhook| view! { <form method="post">{webhook.submariner_offer()}</form> })}
    })
}

fn header(ns: &str, WorkloadDetail { summary, owner, owner_is_workload, .. }: &WorkloadDetail, tab: &str) -> AnyView {
    let workload = &summary.workload;
    let state = view! { <small>{workload.kind.clone()}</small> {controls::state(summary)} }.into_any();
    let maker = owner.as_ref().map(|owner| match (format!("Made by {owner}"), owner_is_workload) {
        (text, true) => view! { <a class="target" href=urls::workload(ns, owner, "")>{text}</a> }.into_any(),
        (text, false) => view! { <span>{text}</span> }.into_any(),
    });
    let tabs: Vec<_> = TABS.into_iter().take(if owner.is_some() { TABS.len() - 2 } else { TABS.len() }).collect();
    view! {
        <PageHeader title=workload.name.clone() tabs=state actions=controls::delete_form(ns, workload) />
        <p class="row byline">{maker} {summary.created.map(|at| view! { <span>"Created " <Time at /></span> })}</p>
        {page_tabs(tab, &tabs, |tab| urls::workload(ns, workload, tab))}
    }
    .into_any()
}

fn dependent(ns: &str, WorkloadDetail { owner, owner_is_workload, .. }: &WorkloadDetail, tab: &str) -> Option<AnyView> {
    let owner = owner.as_ref()?;
    let link = owner_is_workload.then(
        || view! { <a class="button primary" href=urls::workload(ns, owner, tab)>{format!("Go to {owner}")}</a> },
    );
    let view = view! {
        <section class="card empty">
            <h2>{format!("{owner} controls this")}</h2>
            <p class="muted">"It would undo a change that is made here, so make the change there."</p>
            {link}
        </section>
    };
    Some(view.into_any())
}

async fn logs_tab(visit: &Visit, reader: &PodReader, detail: &WorkloadDetail) -> AnyView {
    let all = || detail.summary.pod_sets.iter().flat_map(|set| &set.pods);
    let asked = all().find(|pod| pod.name == visit.query("pod"));
    let Some(chosen) = asked.or_else(|| all().min_by_key(|pod| pod.node.is_none())) else {
        let href = urls::workload(&visit.ns, &detail.summary.workload, "events");
        return view! {
            <Empty title="It has no pods" text="A log lasts only as long as its pod." step="See its events" href />
        }
        .into_any();
    };
    let offered = all().enumerate().filter(|(index, pod)| *index < MOST_PODS_OFFERED || pod.name == chosen.name);
    let offered = offered.map(|(_, pod)| pod.name.clone()).collect();
    match reader.pod(&chosen.name).await {
        Ok(pod) => logs::panel(visit, reader, &pod, offered).await,
        Err(problem) => unavailable("the log", &problem),
    }
}
