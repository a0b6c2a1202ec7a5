//! What has lately happened to the workloads of the visitor's namespaces.

use berth_model::{notification::Notification, workload::NamespacedName};
use leptos::prelude::*;

use crate::{
    components::{Empty, Listing, PageHeader, Tag, Time, Tone, filter},
    routes::Route,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let all = visit.namespace.usage_reader().await?.notifications().await?;
    let header = view! { <PageHeader title="Notifications" about="What has lately happened in your namespaces" /> };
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
    Notification { at, name: NamespacedName { namespace, workload }, owner, event, detail }: Notification,
) -> AnyView {
    view! {
        <tr>
            <td><Tag tone=Tone::from(event) text=event.word() /></td>
            <td>
                <a class="target" href=urls::workload(&namespace, &workload, "")>{workload.name.clone()}</a> " "
                <small>{format!("{} in {namespace}", workload.kind)}</small>
            </td>
            <td class="muted">{detail}</td>
            <td data-label=owner.as_ref().map(|_| "Owner")>{owner.clone()}</td>
            <td class="unbroken"><Time at /></td>
        </tr>
    }
    .into_any()
}
