//! The way from Berth to a workload's own pages.

use berth_model::workload::{Opening, WorkloadName};
use leptos::prelude::*;

use crate::{
    components::{PageHeader, copy_as},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit, kind: String, name: String) -> Reply {
    let (workload, arrival) =
        (WorkloadName { kind, name }, visit.request.extensions.get().cloned().unwrap_or_default());
    if let Opening::Link { url } | Opening::Proxy { url } =
        visit.namespace.pod_reader().await?.open(&workload, &arrival, false).await?
    {
        return Page::go(url);
    }
    let command = copy_as::line(&["berth", "open", &format!("{}/{}", workload.kind, workload.name), "-n", &visit.ns]);
    // A refresh would ask for another pass.
    Ok(Page::Editor(
        view! {
            <PageHeader title=format!("Open {}", workload.name) />
            <section class="card">
                <p>"This Berth has no domain for workloads' pages. Open it from a terminal, which forwards a local port:"</p>
                <pre class="listing" tabindex="0">{command}</pre>
                <p><a class="button" href=Route::Terminal.url(&visit.ns)>"Get the command"</a></p>
            </section>
        }
        .into_any(),
    ))
}
