//! One workload. Only the tab that is shown is loaded.

mod again;
mod drift;
mod logs;
mod placement;
mod pods;

use berth_model::{
    launch::Intent,
    words,
    workload::{WorkloadDetail, WorkloadName},
};
use jiff::Timestamp;
use leptos::prelude::*;

use super::controls;
use crate::{
    components::{PageHeader, SUBMARINER, Time, copy_as, events_panel, page_tabs, receipt},
    functions::commands::webhook,
    urls,
    visit::{Denials, Page, Reply, Visit},
};

/// The last two are left out for what a controller made, and the last one for a notebook.
const TABS: [(&str, &str); 6] = [
    ("", "Pods"),
    ("placement", "Placement"),
    ("events", "Events"),
    ("logs", "Logs"),
    ("drift", "What changed"),
    ("again", "Run again"),
];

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
        "logs" => logs::tab(&visit, &reader, &detail).await,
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

fn header(ns: &str, detail: &WorkloadDetail, tab: &str) -> AnyView {
    let WorkloadDetail { summary, owner, owner_is_workload, launched_by, deadline, .. } = detail;
    let workload = &summary.workload;
    let state = view! { <small>{controls::sort(summary)}</small> {controls::state(summary)} }.into_any();
    let maker = owner.as_ref().map(|owner| match (format!("Made by {owner}"), owner_is_workload) {
        (text, true) => view! { <a class="target" href=urls::workload(ns, owner, "")>{text}</a> }.into_any(),
        (text, false) => view! { <span>{text}</span> }.into_any(),
    });
    let left = deadline.map(|at| at.duration_since(Timestamp::now()).as_secs()).filter(|left| *left > 0);
    let left_out = if owner.is_some() { 2 } else { usize::from(summary.intent == Some(Intent::Notebook)) };
    let tabs: Vec<_> = TABS.into_iter().take(TABS.len() - left_out).collect();
    view! {
        <PageHeader title=workload.name.clone() tabs=state actions=controls::actions(ns, detail) />
        <p class="row byline">
            {maker}
            {launched_by.as_ref().map(|user| view! { <span>{format!("Launched by {user}")}</span> })}
            {summary.created.map(|at| view! { <span>"Created " <Time at /></span> })}
            {left.map(|left| view! { <span>{format!("Stops in {}", words::span(left))}</span> })}
        </p>
        {program(detail)}
        {page_tabs(tab, &tabs, |tab| urls::workload(ns, workload, tab))}
    }
    .into_any()
}

fn program(WorkloadDetail { image, command, .. }: &WorkloadDetail) -> Option<AnyView> {
    let words: Vec<_> = command.iter().map(String::as_str).collect();
    let line = if let ["/bin/sh", "-c", line] = words[..] { line.to_owned() } else { copy_as::line(&words) };
    let line = (!line.is_empty()).then(|| view! { <dt>"Command"</dt><dd><code>{line}</code></dd> });
    Some(
        view! { <dl class="facts program"><dt>"Image"</dt><dd><code>{image.clone()?}</code></dd>{line}</dl> }
            .into_any(),
    )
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
