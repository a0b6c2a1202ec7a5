//! Kueue's queues in a namespace: their quota, and what waits in them.

mod quota;
pub mod workload;

use berth_model::{problem::Problem, workload::QueueView};
use leptos::prelude::*;

use crate::{
    components::{Empty, PageHeader, Tag, Tone, and_more, chips},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let empty = |title, text| {
        view! { <Empty title text step="Launch without a queue" href=Route::Launch.url(&visit.ns) /> }.into_any()
    };
    let content = match visit.namespace.member().await?.queues().await {
        Err(Problem::NotInstalled(_)) => empty(
            "Kueue is not installed",
            "Kueue holds jobs back until their team has quota. Once it is installed, its queues appear here. Berth \
             needs no restart.",
        ),
        Ok(queues) if queues.is_empty() => empty(
            "No queue in this namespace",
            "Workloads here start without waiting for quota. An admin gives a namespace a queue by creating a \
             LocalQueue in it.",
        ),
        queues => queues?.into_iter().map(card).collect_view().into_any(),
    };
    let simulated = "Kueue is simulated in this sandbox: a small stand-in reserves quota and starts jobs. Berth's \
        admission check is the real one.";
    let is_simulated = visit.info.as_ref().is_ok_and(|cluster| cluster.simulated);
    let actions = view! { <a class="button when-plain" href=visit.url()>"Refresh"</a> }.into_any();
    Page::show(view! {
        <PageHeader title="Queues" about="Kueue's quota, and what waits for it" actions />
        {is_simulated.then(|| view! { <p class="banner">{simulated}</p> })}
        {content}
    })
}

fn card(queue: QueueView) -> AnyView {
    let QueueView { name, quota, checks, workloads, more_workloads, .. } = queue.clone();
    view! {
        <section class="card" aria-label=format!("Queue {name}")>
            {heading(queue)}
            {quota::table(quota)}
            <div class="row">
                <h3>"Workloads"</h3>
                {(!checks.is_empty()).then(|| view! {
                    <p class="end"><small>"Each must pass the checks: "</small>{chips(checks)}</p>
                })}
            </div>
            {workloads.is_empty().then(|| view! { <p class="muted">"Nothing waits or runs in this queue."</p> })}
            {workloads.into_iter().map(workload::row).collect_view()}
            {and_more(more_workloads)}
        </section>
    }
    .into_any()
}

fn heading(QueueView { name, cluster_queue, cohort, trouble, .. }: QueueView) -> AnyView {
    let cohort = if cohort.is_empty() { cohort } else { format!(" · cohort {cohort}") };
    let (tone, text) = if trouble.is_some() { (Tone::Bad, "admits nothing") } else { (Tone::Ok, "active") };
    view! {
        <div class="row">
            <h2 class="large">{name}</h2>
            <Tag tone text />
            <small class="end">{format!("ClusterQueue {cluster_queue}{cohort}")}</small>
        </div>
        {trouble.map(|why| view! { <p class="banner">{why}</p> })}
    }
    .into_any()
}
