//! What has lately happened to the workloads of the visitor's namespaces.

use berth_model::{notification::Notification, workload::NamespacedName};
use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    components::{Empty, Listing, PageHeader, Tag, Time, Tone, filter},
    routes::Route,
    urls,
    visit::{Gathered, Page, Reply, Visit, Within},
};

pub async fn page(visit: Visit) -> Reply {
    let read = |on: Visit| async move { on.namespace.usage_reader().await?.notifications().await };
    let Gathered { found, gaps } = visit.gather(Within::Any, read).await?;
    let all: Vec<_> = found.into_iter().map(|(_, own)| own).kmerge_by(|a, b| a.at > b.at).collect();
    let header =
        view! { <PageHeader title="Notifications" about="What has lately happened in your namespaces" /> {gaps} };
    if all.is_empty() {
        let text = "When a workload starts, fails, is preempted or nears its time limit, it shows here.";
        let href = Route::Launch.url(&visit.ns);
        return Page::show((
            header,
            view! { <Empty title="Nothing has happened yet" text step="Launch a workload" href /> },
        ));
    }
    let Listing { items, footer } = Listing::of(&visit, all, |one| {
        format!("{} {} {}", one.name, one.event.word(), one.owner.as_deref().unwrap_or_default())
    });
    let table = (!items.is_empty()).then(|| {
        view! {
            <div class="card">
                <table class="stacks">
                    <thead><tr><th>"Event"</th><th>"Workload"</th><th>"Details"</th><th>"Owner"</th><th>"When"</th></tr></thead>
                    <tbody>{items.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        }
    });
    Page::show((header, filter(&visit, "Find a workload, owner or event", ()), table, footer))
}

fn row(
    Notification { at, cluster, name: NamespacedName { namespace, workload }, owner, event, detail }: Notification,
) -> AnyView {
    let href = Appearance::on(cluster.as_deref(), || urls::workload(&namespace, &workload, ""));
    let on = cluster.map(|cluster| format!(" on {cluster}")).unwrap_or_default();
    view! {
        <tr>
            <td><Tag tone=Tone::from(event) text=event.word() /></td>
            <td>
                <a class="target" href=href>{workload.name.clone()}</a> " "
                <small>{format!("{} in {namespace}{on}", workload.kind)}</small>
            </td>
            <td class="muted">{detail}</td>
            <td data-label=owner.as_ref().map(|_| "Owner")>{owner.clone()}</td>
            <td class="unbroken"><Time at /></td>
        </tr>
    }
    .into_any()
}
